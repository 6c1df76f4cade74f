// SPDX-License-Identifier: GPL-2.0
/*
 * What no event tells: each interrupt's affinity and device, and which devices
 * are software.  It goes from /proc and /sys into the trace as markers, so that
 * a recording answers as the live kernel does, wherever it is read.
 */
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/json.h"
#include "source/instance.h"

struct device {
	const char	*path;
	char		*suffix;	/* as in "@pci:0000:3b:00.0"; NULL for software */
};

static void mark(struct instance *instance, struct json_object *object)
{
	instance_mark(instance, MARK_SURVEY,
		      json_object_to_json_string_ext(object, JSON_C_TO_STRING_PLAIN));
	json_object_put(object);
}

static char *resolve(const char *directory, const char *link)
{
	scoped_char *path = format("%s/%s", directory, link);

	return realpath(path, NULL);
}

static void survey_device(struct instance *instance, struct device *device, const char *path)
{
	scoped_char *parent = resolve(path, "device"), *bus = resolve(path, "device/subsystem");

	device->path = path;
	if (parent) {
		device->suffix = format("@%s:%s", basename(bus ?: ""), basename(parent));
	} else {
		struct json_object *object = json_new_object();

		json_put_string(object, "software", basename(path));
		mark(instance, object);
	}
}

static bool owns(const struct device *device, int irq, const char *name)
{
	scoped_char *msi = format("%s/device/msi_irqs/%d", device->path, irq);

	return device->suffix &&
	       (streq(strchrnul(name, '@'), device->suffix) || !access(msi, F_OK));
}

static void put_cpus(struct json_object *object, const char *key, int irq, const char *name)
{
	scoped_char *path = format("/proc/irq/%d/%s", irq, name), *list = NULL;
	FILE *file = fopen(path, "re");

	if (!file)
		return;
	if (fscanf(file, "%ms", &list) == 1)
		json_put_string(object, key, list);
	fclose(file);
}

static void survey_irq(struct instance *instance, int irq, const char *name,
		       const struct device *devices, size_t nr_devices)
{
	struct json_object *object = json_new_object();
	const struct device *owner = NULL;
	unsigned int nr_owners = 0;

	for (size_t i = 0; i < nr_devices; i++) {
		if (owns(&devices[i], irq, name)) {
			owner = &devices[i];
			nr_owners++;
		}
	}
	json_put_number(object, "irq", irq);
	json_put_string(object, "name", name);
	if (nr_owners == 1)
		json_put_string(object, "device", basename(owner->path));
	put_cpus(object, "affinity", irq, "smp_affinity_list");
	put_cpus(object, "effective", irq, "effective_affinity_list");
	mark(instance, object);
}

void survey_write(struct instance *instance)
{
	struct json_object *machine = json_new_object();
	glob_t paths = {}, handlers = {};
	struct device *devices;

	json_put_number(machine, "cpus", sysconf(_SC_NPROCESSORS_ONLN));
	mark(instance, machine);

	glob("/sys/class/infiniband/*", 0, NULL, &paths);
	devices = zalloc((paths.gl_pathc + 1) * sizeof(*devices));
	for (size_t i = 0; i < paths.gl_pathc; i++)
		survey_device(instance, &devices[i], paths.gl_pathv[i]);

	/* Each handler has a directory of its name. */
	glob("/proc/irq/*/*/", 0, NULL, &handlers);
	for (size_t i = 0; i < handlers.gl_pathc; i++) {
		scoped_char *name = NULL;
		int irq;

		if (sscanf(handlers.gl_pathv[i], "/proc/irq/%d/%m[^/]", &irq, &name) == 2)
			survey_irq(instance, irq, name, devices, paths.gl_pathc);
	}

	for (size_t i = 0; i < paths.gl_pathc; i++)
		free(devices[i].suffix);
	free(devices);
	globfree(&handlers);
	globfree(&paths);
}
