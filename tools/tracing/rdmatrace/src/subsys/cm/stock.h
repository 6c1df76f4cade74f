/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The model of a subsystem that lacks the series.
 *
 * Stock events share no id.  The RDMA CM's name an id by its addresses, the RPC
 * layer's name only the peer, and a completion names nothing.  So there is a
 * struct conn for each CM id and one for each peer, and an event that names
 * nothing belongs to the next one that its task fires.
 */
#ifndef RDMATRACE_SUBSYS_CM_STOCK_H
#define RDMATRACE_SUBSYS_CM_STOCK_H

#include "diagnosis/report.h"
#include "subsys/cm/cm.h"
#include "trace/printed.h"

/* Why a connection was dropped.  A hint replaces those above it, except HINT_TIMER. */
enum drop_hint {
	HINT_NONE,
	HINT_CLOSED,		/* by this side, as an unmount does too */
	HINT_FORCED,		/* the RPC layer was told to close it */
	HINT_FLUSHED,
	HINT_TIMER,
	HINT_DISCONNECTED,
	/* These need no confirming. */
	HINT_IDLE,
	HINT_COMPLETION,
	HINT_REMOVAL,
	HINT_ADDRESS_CHANGE,
	HINT_INJECTED,
};

enum stock_role { STOCK_OTHER, STOCK_ID, STOCK_PEER };

struct stock_state {
	enum stock_role	role;
	struct address	address;	/* of the peer */

	/* An id */
	u64		up_since;
	u64		destroyed_at;	/* unexplained, and kept for the error to come */
	bool		closed;		/* by this side */
	bool		passive;	/* the other side asked for it */
	bool		claimed;	/* a subsystem's own events have named it */
	bool		named;		/* its program is known */
	u64		failed_at, failed_after;	/* if that is still to be reported */

	/* A peer */
	bool		rdma;		/* the RPC layer's events are those of TCP too */
	bool		asked;		/* xprtrdma_op_connect has named it */
	unsigned int	nr_ids;
	u64		orphan;		/* the latest id with a destroyed_at */
	u64		outcome_at;	/* of the latest connect */
	enum drop_hint	hint;
	u64		hint_at;
	bool		confirmed;	/* the teardown began after the hint */
	bool		tearing_down;	/* whether it began before or after */
	bool		closing;
	u64		closed_at;
	unsigned int	refusals;	/* RDS: failures that a busy peer causes too */
	u64		refused_since;
	bool		refusing;
	u64		request_at;	/* RDS: the peer's latest own connect */
};

/* What a task did last.  A task whose slot is taken is forgotten. */
struct stock_task {
	int64_t		pid;
	u64		peer, connect_at;	/* it asked for a connection */
	u64		id;			/* it made that id's QP */
	struct event	*completion;		/* it polled this failed one */
};

/* What the common part keeps of a host. */
struct stock {
	void			*module_requests;
	struct stock_task	tasks[251];
	struct event		*stray;		/* a completion error that no peer has claimed */
	u64			foreign[61];	/* keys of recent ids of other programs */
	u64			refused_at;	/* the server's latest accept error */
	u64			error_at;	/* the latest one that was reported */
	unsigned int		nr_servers;	/* peers of a client */
};

/* What the owner of a CM id does at each step of the id's life.  Each may be NULL. */
struct id_ops {
	/* Whether to follow an id whose first event is @event. */
	bool	(*follows)(const struct event *event, const struct address *local);
	void	(*found)(struct conn *id, const struct event *event, const struct address *local);
	/* Before each step, and never NULL.  Returns whether the event is to be taken. */
	bool	(*hears)(struct conn *id, const struct event *event);
	void	(*resolved)(struct conn *id);
	void	(*requested)(struct conn *id, const struct event *event);
	void	(*has_qp)(struct conn *id, const struct event *event);
	void	(*established)(struct conn *id, u64 waited);
	void	(*failed)(struct conn *id, const struct event *event);
	/* The peer, the device or the address has ended it. */
	void	(*ended)(struct conn *id, enum drop_hint hint, const struct event *event);
	void	(*closed)(struct conn *id, const struct event *event);
	/* This one must be there, and frees @id now or in a later tick. */
	void	(*destroyed)(struct conn *id, const struct event *event);
	void	(*tick)(struct conn *id);
};

/* What a subsystem tells the stock model.  Each member but the first may be NULL. */
struct cm_user {
	const struct id_ops	*ids;
	const char	*fabric;	/* the only one that it runs on */
	const char	*probed_by;	/* a module whose probes take the place of this model */
	/* A client's ids are not told by their port alone. */
	bool		(*owns)(struct host *host, const struct event *event,
				const struct address *local, const struct address *remote);
	void		(*connected)(const struct conn *peer);
	/* Whether the trace would show its answer to a disconnect. */
	bool		(*would_react)(const struct host *host);

	/* Judge a conn that is neither an id nor a peer, and then the host. */
	void		(*tick_other)(struct conn *conn);
	void		(*tick_host)(struct host *host, bool final);
};

static inline struct stock_state *stock_state(const struct conn *conn)
{
	return conn->private;
}

/* stock_conn.c */
struct stock *cm_of(struct host *host);
struct stock *stock_of(struct host *host);
u64 stock_key(const struct address *peer, unsigned int local_port);
struct conn *stock_conn(struct host *host, const struct subsystem *subsystem, u64 key);
void stock_name(struct conn *conn, const char *fact, const struct address *address);
void stock_set_error(struct conn *conn, int64_t error);
void stock_set_completion(struct conn *conn, const struct event *completion);
struct conn *stock_peer(struct host *host, const struct subsystem *subsystem,
			const struct address *address);
struct stock_task *stock_task(struct host *host, const struct event *event);
void stock_release(struct host *host, const struct subsystem *subsystem);

/* id.c */
void id_on_cm(void *host, const struct event *event);
struct conn *id_at(struct host *host, const struct subsystem *owner, const struct address *local,
		   const struct address *remote, bool create);
void id_enter_stage(struct conn *id, const char *stage);
bool id_was_turned_away(const struct conn *id);
void id_free(struct conn *id);

/* peer_ids.c */
extern const struct id_ops peer_ids;
void stock_id_failed(struct conn *id);

/* stock_peer.c */
void peer_is_rdma(struct conn *peer);
void peer_connecting(struct conn *peer);
void peer_connected(struct conn *peer);
void peer_refused(struct conn *peer, const struct conn *id);
void peer_hint(struct conn *peer, enum drop_hint hint, const struct event *event);
void peer_confirm(struct conn *peer, const struct event *event);
void peer_judge(struct conn *peer);
void peer_closed(struct conn *peer);
bool peer_awaits_outcome(struct conn *peer);
void stock_tick_peer(struct conn *peer, bool final);

/* forms.c */
extern const struct print_form cm_print_forms[];

#endif
