# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# The kinds of work of night.sh, and their faults.  Each fault has begin_NAME, end_NAME and
# the causes that are true of it.  Nothing acknowledges a datagram, so a fault may go "untold":
# status must then say that it cannot tell.

# A path that carries nothing cannot be told from a peer that is down.  A request that
# was acknowledged just before has no reply, and a peer that gave up first hangs up.
DEAD_PATH='peer-unreachable connect-unanswered address-unresolved call-stalled send-stalled packet-loss peer-disconnected dropped connect-error'
declare -A TRUE_OF=(
	[restart]='peer-disconnected no-listener dropped'
	[grace]='peer-disconnected no-listener dropped'
	[freeze]='call-stalled rpc-timeout peer-disconnected'
	[blackhole]=$DEAD_PATH
	[crash]=$DEAD_PATH
	[unaddressed]=$DEAD_PATH
	[unrouted]='no-route driver-error peer-unreachable call-stalled send-stalled device-removed no-rdma-device'
	[cable]='port-down driver-error device-removed no-rdma-device'
	[removal]='device-removed no-rdma-device'
	[address]='address-missing driver-error device-removed no-rdma-device'
	[unload]='peer-disconnected no-listener dropped'
	[port]=port-down
	[far_port]="$DEAD_PATH path-not-found untold"
	[pkey]=pkey-missing
	[silent_sm]=sa-unanswered
	[refusing_sm]=join-refused
)

# The layers at which each fault may be seen to break the work.
DEAD_LAYERS='link neighbour handshake connection progress'
declare -A LAYERS_OF=(
	[restart]='handshake connection' [grace]='handshake connection' [unload]='handshake connection'
	[freeze]='progress connection'
	[blackhole]=$DEAD_LAYERS [crash]=$DEAD_LAYERS [unaddressed]=$DEAD_LAYERS [far_port]=$DEAD_LAYERS
	[unrouted]='port route connection progress device' [cable]='port link device' [removal]=device
	[address]='address device port' [port]=port [pkey]=port [silent_sm]=link [refusing_sm]=link
)

# These are made of other faults, or are of another port, which has incidents of its own.
# An nfsd that stops while it is frozen can leave a connect unanswered for minutes.
ALONE='crash|grace|removal|(^| )address( |$)|far_port|freeze restart|restart freeze'

# lose PERCENT: of all that leaves this guest.
lose() { tc qdisc replace dev eth0 root netem loss "$1%"; }

start_loss() {
	LOSS=0
	((SEED % 2 == 0)) || LOSS=0.5
	end_blackhole
}

# work COMMAND...
work() {
	"$@" > >(log_pauses) &
	defer stop_job $!
}

# nfs3 and nfs4 have the default options.
start_nfs() {
	local options=vers=4 path=/
	KINDS=(restart freeze blackhole crash)
	modprobe rpcrdma
	# Stock rxe fails its QP1 for good if the server hangs up while it has no address.  The
	# others remove the device, and a stock client that is reconnecting may never let it go.
	! has_series || KINDS+=(unaddressed unrouted cable removal address)
	if [ "$WORK" = nfs3 ]; then options=vers=3,nolock path=$EXPORT; else KINDS+=(grace); fi
	on_peer eval 'modprobe nfsd; mount -t nfsd nfsd /proc/fs/nfsd; echo 15 >/proc/fs/nfsd/nfsv4gracetime; umount /proc/fs/nfsd'
	paired_server rxe
	mkdir -p "$MNT"
	mount.nfs "$SERVER:$path" "$MNT" -o "$options,proto=rdma,port=20049"
	start_loss
	work file_traffic "$MNT/file"
}

# Debian's kernels only.
start_nvme() {
	KINDS=(restart blackhole crash unaddressed)
	addresses 4
	paired_link rxe
	modprobe nvme_rdma
	on_peer eval "FAMILY=4; configure_target $PEER; add_namespace; enable_target"
	nvme_connect "$PEER" reconnect_delay=2
	wait_for 30 test -b /dev/nvme0n1
	start_loss
	work file_traffic /dev/nvme0n1
}

# rds-ib and rds-tcp
start_rds() {
	TRANSPORT=${WORK#rds-} RDS_MODULE=rds_tcp
	[ "$TRANSPORT" = tcp ] || RDS_MODULE=rds_rdma
	KINDS=(unload blackhole unaddressed)
	# A stock RDMA CM warns if a device goes while RDS reconnects.
	[ "$TRANSPORT" = ib ] || KINDS+=(unrouted cable)
	addresses 4
	paired_link rxe
	load_rds "$RDS_MODULE"
	# The faults would also break a stock rxe, which TCP does not use.
	[ "$TRANSPORT" = ib ] || has_series || rdma link delete rxe0
	# A stock kernel remembers no failure, so status may know only that no connect succeeds.
	has_series || TRUE_OF[unload]+=' connect-error'
	on_peer load_rds "$RDS_MODULE"
	start_loss
	work rds_traffic -T "$TRANSPORT" -n 1000000 -i 200 steady "$HOST" 0 "$PEER" 0
}

# ipoib-datagram and ipoib-connected
start_ipoib() {
	# The other adapter stands for another host.
	FAR_DEVICE=hwsim1 OWN_SIDE=(--device hwsim0)
	KINDS=(port far_port pkey silent_sm refusing_sm)
	# The seconds that a ping may still fail on a mended host: one ping is in flight, ARP waits
	# for its next probe, and the peer loses one reply on its old connection.
	RETRY=4
	modprobe ib_ipoib recv_queue_size=16
	modprobe ib_hwsim
	end_pkey
	knob hwsim1/pkeys ffff 8002
	ipoib_up "${WORK#ipoib-}"
	ipoib_children 8002
	work eval "while :; do ! ipoib_ping $CHILD_PEER -W 1 >/dev/null 2>&1 || echo; sleep 0.2; done"
}

begin_restart() { if [ "$WORK" = nvme ]; then on_peer disable_target; else on_peer stop_nfsd; fi; }
end_restart() { if [ "$WORK" = nvme ]; then on_peer enable_target; else on_peer start_nfsd; fi; }

# The server then serves only the recovery of state for 15 s.
begin_grace() { begin_restart; }
end_grace() { on_peer start_nfsd in_grace; }

begin_freeze() { on_peer eval 'pkill -STOP rpc.mountd; exportfs -f'; }
end_freeze() { on_peer pkill -CONT rpc.mountd; }

begin_blackhole() {
	lose 100
	on_peer tc qdisc replace dev eth0 root netem loss 100%
}

end_blackhole() {
	on_peer tc qdisc replace dev eth0 root netem loss "$LOSS%"
	lose "$LOSS"
}

begin_crash() {
	begin_blackhole
	begin_restart
}

end_crash() {
	end_restart
	end_blackhole
}

begin_unaddressed() { on_peer ip address delete "$PEER/24" dev eth0; }
end_unaddressed() { on_peer ip address add "$PEER/24" dev eth0; }

begin_removal() { rdma link delete rxe0; }
end_removal() { rdma link add rxe0 type rxe netdev eth0; }

# A send that finds no way out can fail the CM's own QP of rxe for good.
renew_device() {
	[[ $WORK = nfs* ]] || return 0
	begin_removal
	end_removal
}

begin_unrouted() { ip route add unreachable "$PEER"; }

end_unrouted() {
	ip route delete unreachable "$PEER"
	renew_device
}

begin_address() { ip address flush dev eth0 scope global; }

end_address() {
	configure_link eth0 1
	renew_device
}

begin_cable() { ip link set eth0 down; }

end_cable() {
	ip link set eth0 up
	renew_device
}

begin_unload() { on_peer wait_for 60 rmmod "$RDS_MODULE"; }
end_unload() { on_peer load_rds "$RDS_MODULE"; }

begin_port() { knob hwsim0/port_down Y; }
end_port() { knob hwsim0/port_down N; }

begin_far_port() { knob hwsim1/port_down Y; }
end_far_port() { knob hwsim1/port_down N; }

begin_pkey() { knob hwsim0/pkeys ffff; }
end_pkey() { knob hwsim0/pkeys ffff 8002; }

begin_silent_sm() {
	knob ignore_joins Y
	knob hwsim0/reregister Y
}

end_silent_sm() { knob ignore_joins N; }

begin_refusing_sm() {
	knob refuse_joins Y
	knob hwsim0/reregister Y
}

end_refusing_sm() { knob refuse_joins N; }
