// SPDX-License-Identifier: GPL-2.0
/*
 * Linked into the module, when the tests are built, so that they can use these.
 */
#include "../roster.h"
//+ svcrdma-add-kunit-tests-for-the-text-of-the-roster
#include "../roster_server.h"
//-

EXPORT_SYMBOL_GPL(rpcrdma_client_roster_ops);
EXPORT_SYMBOL_GPL(rpcrdma_note_reject);
EXPORT_SYMBOL_GPL(rpcrdma_remember_connect);
EXPORT_SYMBOL_GPL(rpcrdma_remember_teardown);
EXPORT_TRACEPOINT_SYMBOL_GPL(xprtrdma_call_timed);
EXPORT_TRACEPOINT_SYMBOL_GPL(xprtrdma_counted);
//+ svcrdma-add-kunit-tests-for-the-text-of-the-roster

EXPORT_SYMBOL_GPL(rpcrdma_server_roster_ops);
EXPORT_TRACEPOINT_SYMBOL_GPL(svcrdma_counted);
EXPORT_TRACEPOINT_SYMBOL_GPL(svcrdma_send_timed);
