# SPDX-License-Identifier: GPL-2.0

export BASE REVISION KSRC TREE JOBS SIGNOFF TRAILERS ORIGIN MAINTAINER RELEASE HEADERS SOURCE SIGN_KEY SIGN_CERT
# The tool is built in a directory of its own.
override DESTDIR := $(if $(filter-out /%,$(firstword $(DESTDIR))),$(CURDIR)/)$(DESTDIR)

.PHONY: all programs demo test test-all test-debug test-night test-packages test-bases lint kunit kunit-py tool-test scenarios \
	reproduce recordings bench compare bisect-demo interface install modules deb rpm portable series configs \
	tree refresh port clean help

all: ## build the tool as build/rdmatrace
	@$(MAKE) --no-print-directory -C tools/tracing/rdmatrace O=../../../build

install: ## install the tool, its man pages, completion, units, alerts and sos file; honours PREFIX and DESTDIR
	@$(MAKE) --no-print-directory -C tools/tracing/rdmatrace O=../../../build DESTDIR="$(DESTDIR)" install

modules: ## build the patched modules for the running kernel, or RELEASE=name
	@lab/package/modules

deb: ## package the tool, and those modules if they can be built, as build/*.deb
	@lab/package/deb

rpm: ## package the tool with its libraries for RHEL 8, RHEL 9 and the like, as build/*.rpm
	@lab/package/rpm

portable: ## pack the tool with its libraries, to run on any Linux of this architecture
	@lab/package/portable

demo: ## boot Debian's kernel with our modules, provoke faults and explain them
	@lab/demo

test: ## everything that CI runs: lint, kunit, tool-test and scenarios
	@lab/test

test-all: ## the same, with both IP versions for the cases that have both
	@lab/test every-case

test-debug: ## KUnit, the scenarios and abuse under KASAN, lockdep and kmemleak; about an hour without KVM
	@KERNEL=$(or $(KERNEL),debug) lab/test debug

test-night: ## over 200 seeded faults under steady work; NIGHT="lab nfs4 7 20" runs one night
	@lab/test night $(NIGHT)

test-packages: ## install each package under systemd in a guest, use it, run sos, and remove it
	@lab/test packages

test-bases: ## apply and compile the series on the releases that Debian 12 and 13 have
	@lab/test bases

lint: ## the series applies; checkpatch, sparse, W=1 and shellcheck find nothing new
	@lab/test lint

kunit: ## the KUnit suites in the lab kernel; SUITE=rpcrdma_connect runs one
	@lab/test kunit $(SUITE)

kunit-py: ## the same through kunit.py and our kunitconfig (builds one more kernel)
	@lab/check/kunit-py $(SUITE)

tool-test: ## the tool's tests, under ASan and UBSan
	@lab/test tool

scenarios: ## the fault scenarios; SCENARIO=nfs_connect runs one, CASE=no_route one of its cases
	@CASE='$(CASE)' lab/test scenarios $(SCENARIO)

configs: ## compile in the configurations that break such patches; CONFIG=name for one
	@lab/test configs $(CONFIG)

reproduce: ## show that the unpatched kernel has each fault that the series fixes; CASE=name for one
	@lab/test reproduce $(CASE)

recordings: ## run the scenarios, or SCENARIO=name, and keep their traces for tool-test
	@lab/record/recordings $(SCENARIO)

bench: ## measure what tracing and the tool cost; PART=kernel, size or tool for one
	@lab/bench/run $(PART)

compare: ## run the scenarios on unpatched kernels too, and rewrite the table of what is named
	@lab/record/compare

bisect-demo: ## plant a regression in a short kernel history, and find it with lab/bisect
	@lab/check/bisect-demo

interface: all ## after make kunit: add new events, fields, labels and flags to the stored list
	@lab/check/interface --add build/test/kunit/formats
	@lab/check/label-numbers --write build/test/kunit/formats >/dev/null

tree: ## check out a kernel with one commit a patch as build/linux; KSRC=dir for your own base
	@lab/series/tree

refresh: ## write that tree's commits back to patches/
	@lab/series/refresh

port: ## merge by hand the patches that do not apply to BASE or KSRC
	@lab/series/port

series: ## write the patches for 7.3 as mail in build/series; takes SIGNOFF=1, TRAILERS and MAINTAINER=1
	@lab/series/mail

clean: ## remove build/; the cache in ~/.cache/rdmatrace stays
	rm -rf build

help: ## list these targets
	@awk -F':.*## ' '/^[a-z-]+:.*## / { printf "  make %-13s %s\n", $$1, $$2 }' Makefile

# What guests run.
programs: all
	@$(MAKE) --no-print-directory -C tools/testing/selftests/rdmatrace/helpers O=../../../../../build
