// SPDX-License-Identifier: GPL-2.0
/*
 * The subnet administrator.  It keeps no state: every group exists, its LID
 * follows from its GID, and multicast goes to the QPs that are attached.
 * Each answer is the request with the blanks filled in.
 */
#include <linux/bitfield.h>
#include <linux/jhash.h>
#include <rdma/ib_sa.h>

#include "hwsim.h"

#define HWSIM_SA_INVALID_REQUEST	0x0200
#define HWSIM_SA_NO_RECORDS		0x0300
#define HWSIM_SA_NO_ANSWER		(-1)

#define HWSIM_SA_SELECTOR		GENMASK(7, 6)
#define HWSIM_SA_REVERSIBLE		BIT(7)
#define HWSIM_SA_SCOPE			GENMASK(7, 4)
#define HWSIM_SA_JOIN_STATE		GENMASK(3, 0)
#define HWSIM_SA_SENDONLY_FULL_MEMBER	BIT(12)

#define HWSIM_MLIDS			0x3fff
/* What subnet managers commonly give to IPoIB's broadcast groups. */
#define HWSIM_GROUP_QKEY		0x0b1b

struct hwsim_path_record {
	__be64 service_id;
	union ib_gid dgid;
	union ib_gid sgid;
	__be16 dlid;
	__be16 slid;
	__be32 flow_hop_limit;
	u8 traffic_class;
	u8 reversible_paths;
	__be16 pkey;
	__be16 qos_sl;
	u8 mtu;
	u8 rate;
	u8 packet_life;
};

struct hwsim_member_record {
	union ib_gid mgid;
	union ib_gid port_gid;
	__be32 qkey;
	__be16 mlid;
	u8 mtu;
	u8 traffic_class;
	__be16 pkey;
	u8 rate;
	u8 packet_life;
	__be32 sl_flow_hop_limit;
	u8 scope_state;
};

static u8 hwsim_exactly(u8 value)
{
	return FIELD_PREP(HWSIM_SA_SELECTOR, IB_SA_EQ) | value;
}

static int hwsim_sa_path(struct hwsim_path_record *path, ib_sa_comp_mask given)
{
	struct hwsim_dev *source = hwsim_find_gid(&path->sgid);
	struct hwsim_dev *target = hwsim_find_gid(&path->dgid);
	u16 pkey = IB_DEFAULT_PKEY_FULL;

	if (READ_ONCE(hwsim_faults.ignore_paths))
		return HWSIM_SA_NO_ANSWER;

	if (given & IB_SA_PATH_REC_PKEY)
		pkey = be16_to_cpu(path->pkey);
	if (!source || !target ||
	    !hwsim_pkeys_match(hwsim_own_pkey(source, pkey), hwsim_own_pkey(target, pkey)))
		return HWSIM_SA_NO_RECORDS;

	path->dlid = cpu_to_be16(target->lid);
	path->slid = cpu_to_be16(source->lid);
	path->flow_hop_limit = 0;
	path->reversible_paths = HWSIM_SA_REVERSIBLE;
	path->pkey = cpu_to_be16(pkey);
	path->mtu = hwsim_exactly(ib_mtu_int_to_enum(READ_ONCE(hwsim_faults.path_mtu)));
	path->rate = hwsim_exactly(IB_RATE_10_GBPS);
	path->packet_life = hwsim_exactly(HWSIM_PACKET_LIFE);
	return 0;
}

static int hwsim_sa_join(struct hwsim_dev *from, struct hwsim_member_record *member,
			 ib_sa_comp_mask given)
{
	u32 hash = jhash(&member->mgid, sizeof(member->mgid), 0);

	if (READ_ONCE(hwsim_faults.ignore_joins))
		return HWSIM_SA_NO_ANSWER;

	if (!(given & IB_SA_MCMEMBER_REC_PKEY))
		member->pkey = cpu_to_be16(IB_DEFAULT_PKEY_FULL);
	if (READ_ONCE(hwsim_faults.refuse_joins) || member->mgid.raw[0] != 0xff ||
	    !(member->scope_state & HWSIM_SA_JOIN_STATE) ||
	    !hwsim_own_pkey(from, be16_to_cpu(member->pkey)))
		return HWSIM_SA_INVALID_REQUEST;

	if (!(given & IB_SA_MCMEMBER_REC_QKEY))
		member->qkey = cpu_to_be32(HWSIM_GROUP_QKEY);
	member->mlid = cpu_to_be16(be16_to_cpu(IB_MULTICAST_LID_BASE) + hash % HWSIM_MLIDS);
	member->mtu = hwsim_exactly(ib_mtu_int_to_enum(READ_ONCE(hwsim_faults.group_mtu)));
	member->rate = hwsim_exactly(IB_RATE_10_GBPS);
	member->packet_life = hwsim_exactly(HWSIM_PACKET_LIFE);
	u8p_replace_bits(&member->scope_state, member->mgid.raw[1] & 0xf, HWSIM_SA_SCOPE);
	return 0;
}

static int hwsim_sa_class_info(struct ib_class_port_info *info)
{
	memset(info, 0, sizeof(*info));
	info->base_version = IB_MGMT_BASE_VERSION;
	info->class_version = IB_SA_CLASS_VERSION;
	ib_set_cpi_capmask2(info, HWSIM_SA_SENDONLY_FULL_MEMBER);
	ib_set_cpi_resp_time(info, HWSIM_PACKET_LIFE);
	return 0;
}

/* The status of the answer, or HWSIM_SA_NO_ANSWER. */
static int hwsim_sa_serve(struct hwsim_dev *from, struct ib_sa_mad *mad)
{
	u16 attribute = be16_to_cpu(mad->mad_hdr.attr_id);
	u8 method = mad->mad_hdr.method;
	void *record = mad->data;

	if (attribute == IB_SA_ATTR_PATH_REC && method == IB_MGMT_METHOD_GET)
		return hwsim_sa_path(record, mad->sa_hdr.comp_mask);
	if (attribute == IB_SA_ATTR_MC_MEMBER_REC && method == IB_MGMT_METHOD_SET)
		return hwsim_sa_join(from, record, mad->sa_hdr.comp_mask);
	if (attribute == IB_SA_ATTR_MC_MEMBER_REC && method == IB_SA_METHOD_DELETE)
		return 0;
	if (attribute == IB_SA_ATTR_CLASS_PORTINFO && method == IB_MGMT_METHOD_GET)
		return hwsim_sa_class_info(record);
	return IB_MGMT_MAD_STATUS_UNSUPPORTED_METHOD_ATTRIB;
}

enum hwsim_fate hwsim_sa_receive(struct hwsim_dev *from, const struct hwsim_datagram *mad)
{
	struct ib_mad_hdr *header = mad->data;
	int status;

	/* Its port is a full member of the default partition, and of no other. */
	if (header->mgmt_class != IB_MGMT_CLASS_SUBN_ADM ||
	    (header->method & IB_MGMT_METHOD_RESP) ||
	    !hwsim_pkeys_match(mad->pkey, IB_DEFAULT_PKEY_FULL))
		return HWSIM_LOST;

	status = hwsim_sa_serve(from, mad->data);
	if (status == HWSIM_SA_NO_ANSWER)
		return HWSIM_LOST;

	if (header->method == IB_MGMT_METHOD_SET)
		header->method = IB_MGMT_METHOD_GET;
	header->method |= IB_MGMT_METHOD_RESP;
	header->status = cpu_to_be16(status);
	return HWSIM_ANSWERED;
}
