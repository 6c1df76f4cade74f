// SPDX-License-Identifier: GPL-2.0
/*
 * An iWARP client that sends an NFS NULL call as early as it may: in the soft
 * interrupt that delivers the MPA reply.  It exits with 0 if the call is
 * answered, with 1 if it is not, and with 2 if it did not get that far.
 *
 * Nagle's algorithm holds the call until the MPA request is acknowledged.  A
 * filter drops bare acknowledgments, so only the reply can do that.  Turn off
 * net.ipv4.tcp_early_retrans, or a loss probe sends the call sooner.
 */
#include <arpa/inet.h>
#include <err.h>
#include <linux/filter.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#define MPA_FRAME_SIZE	20
#define MPA_FLAGS	16
#define MPA_REJECT	0x20
#define LONGEST_ACK	44	/* a TCP header with timestamps and one SACK block */

/* Revision 2, with no markers or CRC.  Its private data is a read depth of 1 each way. */
static const char request[MPA_FRAME_SIZE + 4] = "MPA ID Req Frame\x10\2\0\4\0\1\0\1";

static const uint32_t call[] = {
	/* 86 bytes follow the length.  A whole untagged Send: queue 0, number 1, offset 0. */
	86 << 16 | 0x4143, 0, 0, 1, 0,
	/* XID 7, version 1, one credit, RDMA_MSG, and three empty chunk lists. */
	7, 1, 1, 0, 0, 0, 0,
	/* A call of RPC version 2 to procedure 0 of NFSv3, with no credentials. */
	7, 0, 2, 100003, 3, 0, 0, 0, 0, 0,
	/* The CRC, which is not used. */
	0,
};

static struct sock_filter drop_bare_acks[] = {
	BPF_STMT(BPF_LD | BPF_W | BPF_LEN, 0),
	BPF_JUMP(BPF_JMP | BPF_JGT | BPF_K, LONGEST_ACK, 0, 1),
	BPF_STMT(BPF_RET | BPF_K, UINT32_MAX),
	BPF_STMT(BPF_RET | BPF_K, 0),
};

int main(int argc, char **argv)
{
	struct sock_fprog filter = { sizeof(drop_bare_acks) / sizeof(*drop_bare_acks),
				     drop_bare_acks };
	struct sockaddr_in server = { .sin_family = AF_INET };
	struct timeval patience = { .tv_sec = 15 };
	uint32_t wire[sizeof(call) / sizeof(*call)];
	int fd = socket(AF_INET, SOCK_STREAM, 0);
	char reply[MPA_FRAME_SIZE];
	char rest[UINT8_MAX + 1];
	ssize_t private_len;

	if (argc != 3 || !inet_aton(argv[1], &server.sin_addr))
		errx(2, "usage: early_sender IPV4_ADDRESS PORT");
	server.sin_port = htons(atoi(argv[2]));
	for (size_t i = 0; i < sizeof(call) / sizeof(*call); i++)
		wire[i] = htonl(call[i]);

	if (connect(fd, (struct sockaddr *)&server, sizeof(server)) ||
	    setsockopt(fd, SOL_SOCKET, SO_ATTACH_FILTER, &filter, sizeof(filter)) ||
	    setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience)) ||
	    write(fd, request, sizeof(request)) < 0 || write(fd, wire, sizeof(wire)) < 0)
		err(2, "cannot send the request");

	if (recv(fd, reply, sizeof(reply), MSG_WAITALL) != sizeof(reply))
		errx(2, "there was no MPA reply");
	if (reply[MPA_FLAGS] & MPA_REJECT)
		errx(2, "the request was rejected");
	private_len = (uint8_t)reply[MPA_FRAME_SIZE - 1];
	return recv(fd, rest, private_len + 1, MSG_WAITALL) != private_len + 1;
}
