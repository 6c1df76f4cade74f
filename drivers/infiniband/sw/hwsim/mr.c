// SPDX-License-Identifier: GPL-2.0
/*
 * Memory regions, and every access to a consumer's memory.  The adapters have
 * no DMA device, so a DMA address is a kernel virtual address.
 */
#include "hwsim.h"

#define HWSIM_REMOTE_ACCESS \
	(IB_ACCESS_REMOTE_READ | IB_ACCESS_REMOTE_WRITE | IB_ACCESS_REMOTE_ATOMIC)

struct hwsim_mr {
	struct ib_mr ibmr;
	struct ib_pd *pd;
	u32 key;
	int access;
	bool valid;
	u64 iova;
	u64 length;

	/*
	 * A consumer may map the next pages while the last are still in use,
	 * so they take effect only with the registration.
	 */
	u32 max_pages;			/* 0 if it covers all memory */
	u32 num_mapped;
	u64 *mapped;
	u64 pages[];
};

/* Entries are erased under hwsim_lock, which interrupts take. */
static DEFINE_XARRAY_FLAGS(hwsim_mrs, XA_FLAGS_ALLOC | XA_FLAGS_LOCK_IRQ);

static struct hwsim_mr *to_hwsim_mr(struct ib_mr *ibmr)
{
	return container_of(ibmr, struct hwsim_mr, ibmr);
}

static struct hwsim_mr *hwsim_find_mr(u32 key)
{
	lockdep_assert_held(&hwsim_lock);
	return xa_load(&hwsim_mrs, key >> HWSIM_KEY_SHIFT);
}

static bool hwsim_may_access_one(struct ib_pd *pd, const struct ib_sge *sge,
				 int access)
{
	struct hwsim_mr *mr;

	if (sge->lkey == HWSIM_DMA_LKEY)
		return !(access & HWSIM_REMOTE_ACCESS);

	mr = hwsim_find_mr(sge->lkey);
	return mr && mr->valid && mr->key == sge->lkey && mr->pd == pd &&
	       !(access & ~mr->access) &&
	       sge->addr >= mr->iova && sge->length <= mr->length &&
	       sge->addr - mr->iova <= mr->length - sge->length;
}

/* A remote buffer is an ib_sge too, with the R_Key in place of the L_Key. */
bool hwsim_may_access(struct ib_pd *pd, const struct ib_sge *sge, int num_sge,
		      int access)
{
	for (; num_sge; num_sge--, sge++)
		if (sge->length && !hwsim_may_access_one(pd, sge, access))
			return false;
	return true;
}

/* Find the byte at @offset, and cut @length to what is contiguous from there. */
static void *hwsim_locate(const struct ib_sge *sge, u64 offset, u64 *length)
{
	struct hwsim_mr *mr;

	for (; offset >= sge->length; sge++)
		offset -= sge->length;
	*length = min(*length, sge->length - offset);

	mr = hwsim_find_mr(sge->lkey);
	if (!mr || !mr->max_pages)
		return ib_virt_dma_to_ptr(sge->addr + offset);

	offset += sge->addr - (mr->iova & ~(u64)(PAGE_SIZE - 1));
	*length = min_t(u64, *length, PAGE_SIZE - offset_in_page(offset));
	return ib_virt_dma_to_ptr(mr->pages[offset >> PAGE_SHIFT]) +
	       offset_in_page(offset);
}

/*
 * Copy the start of @from to @offset in @to.  The caller has checked the keys
 * and lengths of both lists, and has held the lock since.
 */
void hwsim_copy(const struct ib_sge *to, u64 offset, const struct ib_sge *from,
		u64 length)
{
	u64 done, step;

	for (done = 0; done < length; done += step) {
		void *source, *target;

		step = length - done;
		source = hwsim_locate(from, done, &step);
		target = hwsim_locate(to, offset + done, &step);
		memmove(target, source, step);
	}
}

static bool hwsim_valid_access(int access)
{
	return (access & IB_ACCESS_LOCAL_WRITE) ||
	       !(access & (IB_ACCESS_REMOTE_WRITE | IB_ACCESS_REMOTE_ATOMIC));
}

bool hwsim_register(struct ib_pd *pd, u32 key, int access)
{
	struct hwsim_mr *mr = hwsim_find_mr(key);
	u64 room;

	if (!mr || mr->pd != pd || mr->valid || !hwsim_valid_access(access))
		return false;

	/* The consumer may have changed the address since it mapped the pages. */
	room = (u64)mr->num_mapped << PAGE_SHIFT;
	if (!room || mr->ibmr.length > room - offset_in_page(mr->ibmr.iova))
		return false;

	memcpy(mr->pages, mr->mapped, mr->num_mapped * sizeof(*mr->pages));
	mr->iova = mr->ibmr.iova;
	mr->length = mr->ibmr.length;
	mr->key = key;
	mr->access = access;
	mr->valid = true;
	return true;
}

bool hwsim_invalidate(struct ib_pd *pd, u32 key)
{
	struct hwsim_mr *mr = hwsim_find_mr(key);

	if (!mr || mr->pd != pd || !mr->max_pages || (mr->valid && mr->key != key))
		return false;

	mr->valid = false;
	return true;
}

/* Give @mr its key, or free it. */
static struct ib_mr *hwsim_add_mr(struct hwsim_mr *mr)
{
	const u32 first = (HWSIM_DMA_LKEY >> HWSIM_KEY_SHIFT) + 1;
	static u32 next;
	u32 index;
	int err;

	/* In a cycle, so that a stale key stays wrong for as long as it can. */
	err = xa_alloc_cyclic_irq(&hwsim_mrs, &index, mr,
				  XA_LIMIT(first, first + HWSIM_MAX_MR - 1),
				  &next, GFP_KERNEL);
	if (err < 0) {
		kfree(mr);
		return ERR_PTR(-ENOMEM);
	}

	spin_lock_irq(&hwsim_lock);
	mr->key = index << HWSIM_KEY_SHIFT;
	mr->ibmr.lkey = mr->key;
	mr->ibmr.rkey = mr->key;
	spin_unlock_irq(&hwsim_lock);
	return &mr->ibmr;
}

static struct ib_mr *hwsim_get_dma_mr(struct ib_pd *pd, int access)
{
	struct hwsim_mr *mr;

	if (!hwsim_valid_access(access))
		return ERR_PTR(-EINVAL);

	mr = kzalloc(sizeof(*mr), GFP_KERNEL);
	if (!mr)
		return ERR_PTR(-ENOMEM);

	mr->pd = pd;
	mr->access = access;
	mr->length = U64_MAX;
	mr->valid = true;
	return hwsim_add_mr(mr);
}

static struct ib_mr *hwsim_alloc_mr(struct ib_pd *pd, enum ib_mr_type type,
				    u32 max_pages)
{
	struct hwsim_mr *mr;

	if (type != IB_MR_TYPE_MEM_REG)
		return ERR_PTR(-EOPNOTSUPP);
	if (!max_pages || max_pages > pd->device->attrs.max_fast_reg_page_list_len)
		return ERR_PTR(-EINVAL);

	mr = kzalloc(struct_size(mr, pages, 2 * max_pages), GFP_KERNEL);
	if (!mr)
		return ERR_PTR(-ENOMEM);

	mr->pd = pd;
	mr->max_pages = max_pages;
	mr->mapped = mr->pages + max_pages;
	return hwsim_add_mr(mr);
}

/* The core keeps kernel consumers away from a device that lacks this verb. */
static struct ib_mr *hwsim_reg_user_mr(struct ib_pd *pd, u64 start, u64 length,
				       u64 iova, int access, struct ib_udata *udata)
{
	return ERR_PTR(-EOPNOTSUPP);
}

static int hwsim_dereg_mr(struct ib_mr *ibmr, struct ib_udata *udata)
{
	struct hwsim_mr *mr = to_hwsim_mr(ibmr);

	spin_lock_irq(&hwsim_lock);
	xa_erase(&hwsim_mrs, mr->key >> HWSIM_KEY_SHIFT);
	spin_unlock_irq(&hwsim_lock);

	kfree(mr);
	return 0;
}

static int hwsim_set_page(struct ib_mr *ibmr, u64 addr)
{
	struct hwsim_mr *mr = to_hwsim_mr(ibmr);

	if (mr->num_mapped == mr->max_pages)
		return -ENOMEM;
	mr->mapped[mr->num_mapped++] = addr;
	return 0;
}

static int hwsim_map_mr_sg(struct ib_mr *ibmr, struct scatterlist *sg,
			   int sg_nents, unsigned int *sg_offset)
{
	if (ibmr->page_size != PAGE_SIZE)
		return -EINVAL;

	to_hwsim_mr(ibmr)->num_mapped = 0;
	return ib_sg_to_pages(ibmr, sg, sg_nents, sg_offset, hwsim_set_page);
}

const struct ib_device_ops hwsim_mr_ops = {
	.get_dma_mr = hwsim_get_dma_mr,
	.alloc_mr = hwsim_alloc_mr,
	.reg_user_mr = hwsim_reg_user_mr,
	.dereg_mr = hwsim_dereg_mr,
	.map_mr_sg = hwsim_map_mr_sg,
};
