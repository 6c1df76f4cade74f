// SPDX-License-Identifier: GPL-2.0
/*
 * An interrupt for each completion vector.  IRQ_SIM has no affinity, so this
 * is a chip of its own.
 *
 * A cross call reaches the vector's CPU, and an irq_work there runs the
 * handler.  The call alone would not do: it runs at once on the caller's own
 * CPU, and outside interrupt context on one that polls while idle.
 */
#include <linux/delay.h>
#include <linux/interrupt.h>
#include <linux/irq.h>
#include <linux/platform_device.h>

#include "hwsim.h"

static void hwsim_vector_arrive(void *data)
{
	struct hwsim_vector *vector = data;

	irq_work_queue(&vector->work);
	atomic_dec_return_release(&vector->calls);
}

static void hwsim_vector_fire(struct irq_work *work)
{
	generic_handle_irq(container_of(work, struct hwsim_vector, work)->irq);
}

void hwsim_interrupt(struct hwsim_cq *cq)
{
	struct hwsim_vector *vector = cq->vector;

	lockdep_assert_held(&hwsim_lock);
	if (list_empty(&cq->vector_node))
		list_add_tail(&cq->vector_node, &vector->cqs);

	atomic_inc(&vector->calls);
	switch (smp_call_function_single_async(READ_ONCE(vector->cpu), &vector->csd)) {
	case 0:
		break;
	case -EBUSY:
		/* The call that is on its way will find this CQ too. */
		atomic_dec(&vector->calls);
		break;
	default:
		/* The CPU is going offline. */
		hwsim_vector_arrive(vector);
	}
}

static void hwsim_call_handlers(struct hwsim_vector *vector)
{
	struct hwsim_cq *cq;
	unsigned long flags;

	spin_lock_irqsave(&hwsim_lock, flags);
	while (!list_empty(&vector->cqs)) {
		cq = list_first_entry(&vector->cqs, struct hwsim_cq, vector_node);
		list_del_init(&cq->vector_node);
		spin_unlock_irqrestore(&hwsim_lock, flags);

		if (cq->ibcq.comp_handler)
			cq->ibcq.comp_handler(&cq->ibcq, cq->ibcq.cq_context);

		spin_lock_irqsave(&hwsim_lock, flags);
	}
	spin_unlock_irqrestore(&hwsim_lock, flags);
}

static void hwsim_tasklet(struct tasklet_struct *tasklet)
{
	hwsim_call_handlers(container_of(tasklet, struct hwsim_vector, tasklet));
}

static irqreturn_t hwsim_handle_irq(int irq, void *data)
{
	struct hwsim_vector *vector = data;

	if (READ_ONCE(hwsim_faults.tasklet))
		tasklet_schedule(&vector->tasklet);
	else
		hwsim_call_handlers(vector);
	return IRQ_HANDLED;
}

/* Wait for the CQ handlers that are running. */
void hwsim_sync_vector(struct hwsim_vector *vector)
{
	synchronize_irq(vector->irq);
	tasklet_unlock_wait(&vector->tasklet);
}

static int hwsim_set_affinity(struct irq_data *data, const struct cpumask *mask,
			      bool force)
{
	struct hwsim_vector *vector = irq_data_get_irq_chip_data(data);
	unsigned int cpu = cpumask_first_and(mask, cpu_online_mask);

	if (cpu >= nr_cpu_ids)
		return -EINVAL;

	WRITE_ONCE(vector->cpu, cpu);
	irq_data_update_effective_affinity(data, cpumask_of(cpu));
	return IRQ_SET_MASK_OK;
}

/* There is no line to quieten, but handle_edge_irq() calls this regardless. */
static void hwsim_ack(struct irq_data *data)
{
}

static const struct irq_chip hwsim_chip = {
	.name = "hwsim",
	.irq_ack = hwsim_ack,
	.irq_set_affinity = hwsim_set_affinity,
};

static int hwsim_alloc_vector(struct hwsim_dev *dev, unsigned int number)
{
	struct hwsim_vector *vector = &dev->vectors[number];
	int irq, err;

	/* With an owner, request_irq() would pin this module for good. */
	irq = __irq_alloc_descs(-1, 1, 1, NUMA_NO_NODE, NULL, NULL);
	if (irq < 0)
		return irq;

	vector->irq = irq;
	INIT_LIST_HEAD(&vector->cqs);
	INIT_CSD(&vector->csd, hwsim_vector_arrive, vector);
	vector->work = IRQ_WORK_INIT_HARD(hwsim_vector_fire);
	tasklet_setup(&vector->tasklet, hwsim_tasklet);
	snprintf(vector->name, sizeof(vector->name), "hwsim_comp%u@platform:%s",
		 number, dev_name(&dev->parent->dev));

	irq_set_chip_and_handler_name(irq, &hwsim_chip, handle_edge_irq, "edge");
	irq_set_chip_data(irq, vector);
	/* Otherwise x86 leaves a new affinity for the APIC's next acknowledgment. */
	irq_modify_status(irq, IRQ_NOREQUEST, IRQ_NOPROBE | IRQ_MOVE_PCNTXT);

	err = request_irq(irq, hwsim_handle_irq, 0, vector->name, vector);
	if (err) {
		irq_free_desc(irq);
		return err;
	}
	irq_set_affinity(irq, cpumask_of(cpumask_local_spread(number, NUMA_NO_NODE)));
	return 0;
}

static void hwsim_free_vector(struct hwsim_vector *vector)
{
	while (atomic_read_acquire(&vector->calls))
		fsleep(USEC_PER_MSEC);
	irq_work_sync(&vector->work);
	free_irq(vector->irq, vector);
	tasklet_kill(&vector->tasklet);
	irq_free_desc(vector->irq);
}

int hwsim_alloc_vectors(struct hwsim_dev *dev)
{
	int i, err;

	for (i = 0; i < dev->ibdev.num_comp_vectors; i++) {
		err = hwsim_alloc_vector(dev, i);
		if (err) {
			while (i--)
				hwsim_free_vector(&dev->vectors[i]);
			return err;
		}
	}
	return 0;
}

void hwsim_free_vectors(struct hwsim_dev *dev)
{
	int i;

	for (i = 0; i < dev->ibdev.num_comp_vectors; i++)
		hwsim_free_vector(&dev->vectors[i]);
}
