// SPDX-License-Identifier: GPL-2.0
/*
 * Every position, offset and size comes from BTF.  A path that BTF does not bear out is
 * refused.  trace/kprobe.h has the syntax.
 */
#include <stdio.h>

#include "source/fetch_args.h"

#define STEPS		".[:^+@"
/* The kernel's limits on the text of an argument, and on an array. */
#define MAX_ARGUMENT	63
#define MAX_ELEMENTS	64
/* netdev_priv() rounds the size of its struct up to this. */
#define PRIVATE_ALIGN	32

/* The value that @base fetches, or with @in_memory the object at @offset from that value. */
struct place {
	const struct btf	*btf;
	char			*base;
	bool			in_memory;
	long			offset;
	const struct btf_type	*type;
	long			nr_bytes;	/* that the path asks for, or 0 */
};

static const char *name_at(const struct btf *btf, uint32_t offset)
{
	return btf__name_by_offset(btf, offset) ?: "";
}

/* A module's own types come last, and are few. */
static const struct btf_type *find_type(const struct btf *btf, int kind, const char *name)
{
	const struct btf *base = btf__base_btf(btf);
	/* The kernel proper may have a function of the same name. */
	uint32_t first = kind == BTF_KIND_FUNC && base ? btf__type_cnt(base) : 1;

	for (uint32_t id = btf__type_cnt(btf); id-- > first;) {
		const struct btf_type *type = btf__type_by_id(btf, id);

		if (btf_kind(type) == kind && streq(name_at(btf, type->name_off), name))
			return type;
	}
	return NULL;
}

/* The type @id without its qualifiers and typedefs. */
static const struct btf_type *plain_type(const struct btf *btf, uint32_t id)
{
	const struct btf_type *type = btf__type_by_id(btf, id);

	while (type && (btf_is_mod(type) || btf_is_typedef(type)))
		type = btf__type_by_id(btf, type->type);
	if (type && btf_is_fwd(type))
		return find_type(btf, BTF_KIND_STRUCT, name_at(btf, type->name_off)) ?: type;
	return type;
}

static bool is_number(const struct btf_type *type)
{
	return (btf_is_int(type) || btf_is_enum(type)) && type->size <= sizeof(long);
}

static bool is_char(const struct btf *btf, uint32_t id)
{
	const struct btf_type *type = plain_type(btf, id);

	return type && btf_is_int(type) && streq(name_at(btf, type->name_off), "char");
}

static bool start_at_constant(struct place *place, const char *name)
{
	for (uint32_t id = btf__type_cnt(place->btf); --id;) {
		const struct btf_type *type = btf__type_by_id(place->btf, id);

		for (int i = 0; btf_is_enum(type) && i < btf_vlen(type); i++) {
			if (!streq(name_at(place->btf, btf_enum(type)[i].name_off), name))
				continue;
			place->base = format("\\%d", btf_enum(type)[i].val);
			place->type = type;
			return true;
		}
	}
	return false;
}

/* The kernel counts arguments by registers, and a struct or a wide number may take two. */
static bool start_at_parameter(struct place *place, const struct btf_type *prototype,
			       const char *name, int variadic)
{
	static const struct btf_type word = { .info = BTF_KIND_INT << 24, .size = sizeof(int) };

	for (int i = 0; i < btf_vlen(prototype); i++) {
		const struct btf_param *parameter = &btf_params(prototype)[i];

		if (!parameter->type) {
			place->base = format("$arg%d", i + variadic);
			place->type = &word;
			return variadic > 0;
		}
		place->type = plain_type(place->btf, parameter->type);
		if (!place->type || (!btf_is_ptr(place->type) && !is_number(place->type)))
			return false;
		if (streq(name_at(place->btf, parameter->name_off), name)) {
			place->base = format("$arg%d", i + 1);
			return true;
		}
	}
	return false;
}

static bool start(struct place *place, const struct btf_type *prototype, const char *root)
{
	if (*root == '#')
		return start_at_constant(place, root + 1);
	if (!streq(root, "return"))
		return start_at_parameter(place, prototype, root,
					  *root == '.' ? atoi(root + strlen("...")) : 0);
	place->base = format("$retval");
	place->type = plain_type(place->btf, prototype->type);
	return place->type;
}

static char *fetch_of(const struct place *place)
{
	return place->in_memory ? format("%+ld(%s)", place->offset, place->base) :
				  format("%s", place->base);
}

/* Go to what a pointer points to.  Returns whether @place is then an object in memory. */
static bool reach_object(struct place *place)
{
	char *pointer;

	if (!btf_is_ptr(place->type))
		return place->in_memory;
	pointer = fetch_of(place);
	free(place->base);
	*place = (struct place) {
		place->btf, pointer, true, 0, plain_type(place->btf, place->type->type)
	};
	return place->type;
}

static bool enter_member(struct place *place, const struct btf_type *outer, const char *name)
{
	for (int i = 0; btf_is_composite(outer) && i < btf_vlen(outer); i++) {
		const struct btf_member *member = &btf_members(outer)[i];
		const struct btf_type *type = plain_type(place->btf, member->type);

		if (!type || btf_member_bitfield_size(outer, i))
			continue;
		if (streq(name_at(place->btf, member->name_off), name))
			place->type = type;
		else if (member->name_off || !enter_member(place, type, name))
			continue;
		place->offset += btf_member_bit_offset(outer, i) / 8;
		return true;
	}
	return false;
}

static bool enter_element(struct place *place, unsigned long index)
{
	const struct btf_array *array = btf_is_array(place->type) ? btf_array(place->type) : NULL;

	if (!array || index >= array->nelems)
		return false;
	place->offset += index * btf__resolve_size(place->btf, array->type);
	place->type = plain_type(place->btf, array->type);
	return place->type;
}

/* Only one member of @outer may have the object's type. */
static bool leave_to(struct place *place, const struct btf_type *outer)
{
	const char *inner = name_at(place->btf, place->type->name_off);
	int count = 0;

	for (int i = 0; *inner && i < btf_vlen(outer); i++) {
		const struct btf_type *type = plain_type(place->btf, btf_members(outer)[i].type);

		if (type && streq(name_at(place->btf, type->name_off), inner) && !count++)
			place->offset -= btf_member_bit_offset(outer, i) / 8;
	}
	return count == 1;
}

static bool take_step(struct place *place, char step, const char *word)
{
	const struct btf_type *named;

	if (!reach_object(place))
		return false;
	if (step == '.')
		return enter_member(place, place->type, word);
	if (step == '[')
		return enter_element(place, atoi(word));
	if (step == '@') {
		place->nr_bytes = atoi(word);
		return true;
	}
	named = find_type(place->btf, BTF_KIND_STRUCT, word);
	if (!named || (step == '^' && !leave_to(place, named)))
		return false;
	if (step == '+') {
		if (!btf_is_struct(place->type) || place->type->size % PRIVATE_ALIGN)
			return false;
		place->offset += place->type->size;
	}
	place->type = named;
	return true;
}

/* The type of the argument as a kprobe event writes it, for free(); or NULL. */
static char *finish(struct place *place)
{
	const struct btf_type *type = place->type;
	long size = place->nr_bytes ?: btf_is_composite(type) ? (long)type->size : 0;

	if (size)
		return place->in_memory && size <= MAX_ELEMENTS ? format("x8[%ld]", size) : NULL;
	if (btf_is_array(type))
		return is_char(place->btf, btf_array(type)->type) ? format("string") : NULL;
	if (btf_is_ptr(type) && is_char(place->btf, type->type))
		return reach_object(place) ? format("string") : NULL;
	if (btf_is_ptr(type))
		return format("b32@0/%zu", 8 * btf__pointer_size(place->btf));
	if (!is_number(type))
		return NULL;
	return format("%c%u", btf_is_int(type) && type->name_off &&
			      btf_int_encoding(type) & BTF_INT_SIGNED ? 's' : 'u', 8 * type->size);
}

static char *argument_of(const struct btf *btf, const struct btf_type *prototype, const char *path)
{
	size_t len = strspn(path, ".");
	scoped_char *root = must(strndup(path, len + strcspn(path + len, STEPS)));
	scoped_char *type = NULL, *fetch = NULL;
	struct place place = { btf };
	bool fits = start(&place, prototype, root);

	for (path += strlen(root); fits && *path; path += 1 + len) {
		scoped_char *word = must(strndup(path + 1, len = strcspn(path + 1, STEPS)));

		/* A path that ends with a cast stands for the pointer. */
		if (*path != ':' || path[1 + len] || !btf_is_ptr(place.type))
			fits = take_step(&place, *path, word);
	}
	type = fits ? finish(&place) : NULL;
	fetch = type ? fetch_of(&place) : NULL;
	free(place.base);
	if (!type || strlen(fetch) + strlen(":") + strlen(type) > MAX_ARGUMENT)
		return NULL;
	return format("%s:%s", fetch, type);
}

/*
 * The arguments of @probe's kprobe event, or NULL if the probe does not fit @btf, and then
 * @misfit says why.  The caller frees either text.
 */
char *fetch_args_of(const struct btf *btf, const struct kprobe *probe, char **misfit)
{
	const struct btf_type *function = find_type(btf, BTF_KIND_FUNC, probe->function);
	const char *fields = probe->fields;
	struct word field;
	char *all;

	if (!function) {
		*misfit = format("the module has no function %s()", probe->function);
		return NULL;
	}
	all = zalloc(1);
	while (next_word(&fields, &field)) {
		scoped_char *argument = NULL;
		char *paths = field.value, *path;

		while (!argument && (path = strsep(&paths, "|")))
			argument = argument_of(btf, btf__type_by_id(btf, function->type), path);
		if (!argument) {
			*misfit = format("%s() has no %s", probe->function, field.value);
			free(all);
			return NULL;
		}
		append(&all, " %s=%s", field.key, argument);
	}
	return all;
}
