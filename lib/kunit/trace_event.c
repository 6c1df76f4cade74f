// SPDX-License-Identifier: GPL-2.0
/*
 * Catch the record that a tracepoint writes, and format it as tracefs would.
 */
#include <kunit/resource.h>
#include <kunit/trace_event.h>
#include <linux/ctype.h>
#include <linux/module.h>
#include <linux/trace.h>
#include <linux/trace_events.h>

#define INSTANCE	"kunit"
#define RESOURCE	"trace_event"

/* One for each test case.  Events stay on until it ends: turning one off is slow. */
struct capture {
	struct trace_export	export;
	struct trace_array	*instance;
	struct task_struct	*task;
	struct trace_event_call	*call;
	bool			caught;
	struct trace_iterator	iter;
	u8			record[PAGE_SIZE] __aligned(8);
};

/* This sees the records of every event, task and instance. */
static void capture_write(struct trace_export *export, const void *data, unsigned int size)
{
	struct capture *capture = container_of(export, struct capture, export);
	const struct trace_entry *entry = data;

	if (!in_task() || current != READ_ONCE(capture->task) ||
	    entry->type != capture->call->event.type || size > sizeof(capture->record))
		return;
	memcpy(capture->record, data, size);
	capture->caught = true;
}

static void capture_stop(void *context)
{
	struct capture *capture = context;

	unregister_ftrace_export(&capture->export);
	synchronize_rcu();
	trace_array_put(capture->instance);
	trace_array_destroy(capture->instance);
}

static struct capture *capture_get(struct kunit *test)
{
	struct kunit_resource *resource = kunit_find_named_resource(test, RESOURCE);
	struct capture *capture;

	if (resource) {
		capture = resource->data;
		kunit_put_resource(resource);
		return capture;
	}

	resource = kunit_kzalloc(test, sizeof(*resource), GFP_KERNEL);
	capture = kunit_kzalloc(test, sizeof(*capture), GFP_KERNEL);
	KUNIT_ASSERT_NOT_NULL(test, resource);
	KUNIT_ASSERT_NOT_NULL(test, capture);
	capture->instance = trace_array_get_by_name(INSTANCE, NULL);
	KUNIT_ASSERT_NOT_NULL(test, capture->instance);

	capture->export.write = capture_write;
	capture->export.flags = TRACE_EXPORT_EVENT;
	register_ftrace_export(&capture->export);
	KUNIT_ASSERT_EQ(test, kunit_add_action_or_reset(test, capture_stop, capture), 0);
	KUNIT_ASSERT_EQ(test, kunit_add_named_resource(test, NULL, NULL, resource,
						       RESOURCE, capture), 0);
	return capture;
}

/* An exported enum has been replaced with its value in the keys of each table. */
static void expect_enums_exported(struct kunit *test, const struct trace_event_call *call)
{
	const char *key = call->print_fmt;

	while ((key = strstr(key, "{ "))) {
		key += strlen("{ ");
		if (isalpha(*key))
			KUNIT_FAIL(test, "%.*s needs TRACE_DEFINE_ENUM()",
				   (int)strcspn(key, ","), key);
	}
}

void __kunit_trace_event_begin(struct kunit *test, const char *system, const char *event)
{
	struct capture *capture = capture_get(test);
	struct trace_event_file *file;

	file = trace_get_event_file(INSTANCE, system, event);
	KUNIT_ASSERT_FALSE_MSG(test, IS_ERR(file), "there is no event %s:%s", system, event);
	/* The caller is linked against the tracepoint, which pins its module. */
	capture->call = file->event_call;
	trace_put_event_file(file);

	expect_enums_exported(test, capture->call);
	KUNIT_ASSERT_EQ(test, trace_array_set_clr_event(capture->instance, system, event, true), 0);
	capture->caught = false;
	WRITE_ONCE(capture->task, current);
}
EXPORT_SYMBOL_GPL(__kunit_trace_event_begin);

const char *__kunit_trace_event_end(struct kunit *test)
{
	struct capture *capture = capture_get(test);
	struct trace_event *event = &capture->call->event;
	struct trace_iterator *iter = &capture->iter;
	size_t skip, len;
	char *text;

	WRITE_ONCE(capture->task, NULL);
	if (!capture->caught)
		return NULL;

	memset(iter, 0, sizeof(*iter));
	trace_seq_init(&iter->seq);
	iter->ent = (struct trace_entry *)capture->record;
	KUNIT_ASSERT_EQ(test, event->funcs->trace(iter, 0, event), TRACE_TYPE_HANDLED);

	skip = strlen(trace_event_name(capture->call)) + strlen(": ");
	len = trace_seq_used(&iter->seq) - skip - strlen("\n");
	text = kunit_kzalloc(test, len + 1, GFP_KERNEL);
	KUNIT_ASSERT_NOT_NULL(test, text);
	return memcpy(text, iter->seq.buffer + skip, len);
}
EXPORT_SYMBOL_GPL(__kunit_trace_event_end);

MODULE_DESCRIPTION("KUnit helper for the text of trace events");
MODULE_LICENSE("GPL");
