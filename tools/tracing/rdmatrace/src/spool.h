/* SPDX-License-Identifier: GPL-2.0 */
#ifndef RDMATRACE_SPOOL_H
#define RDMATRACE_SPOOL_H

#include <stddef.h>

struct spool;

struct spool *spool_open(const char *path);
void spool_add_file(struct spool *spool, const char *name, const char *text, size_t size);
void spool_add_page(struct spool *spool, int cpu, const void *page, size_t size);
void spool_save(struct spool *spool);

#endif
