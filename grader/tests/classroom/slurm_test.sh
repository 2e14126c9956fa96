#!/usr/bin/env bash
# Grades the sample class with and without --slurm, and compares the two grades.csv.
# Needs root and Debian's slurm-wlm. It starts a one-node Slurm of its own, in a network
# namespace that has only loopback, so it never touches a cluster that the machine belongs to.
set -euo pipefail
root=$(cd "$(dirname "$0")/../../.." && pwd)
[[ ${1:-} == --isolated ]] || exec unshare --net --uts --pid --fork --mount-proc "$0" --isolated
hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo # or getaddrinfo sees no IPv4 at all

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT # the daemons end with the namespace
chmod 755 "$work"
export SLURM_CONF=$work/slurm.conf
cat >"$SLURM_CONF" <<CONF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$work/munge.socket
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/controller.pid
SlurmdPidFile=$work/node.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=localhost Default=YES
CONF
mungekey --create --keyfile="$work/munge.key"
munged --force --key-file="$work/munge.key" --socket="$work/munge.socket" \
  --pid-file="$work/munge.pid" --log-file="$work/munge.log" --seed-file="$work/munge.seed"
slurmctld -D &>"$work/controller.log" &
slurmd -D &>"$work/node.log" &
until [[ $(sinfo --noheader --format=%t 2>/dev/null) == idle ]]; do
  ((SECONDS < 60)) || { tail "$work"/*.log && exit 1; }
  sleep 1
done

grade() { "$root/warplab" grade "$root/examples/class" --lab 5 --backend emulator --seed 1 "$@"; }
grade --out "$work/on slurm" --slurm --array 3 --sbatch=--time=10
grade --out "$work/here"
logs=("$work/on slurm"/slurm/*.log)
((${#logs[@]} == 3))
cmp "$work/on slurm/grades.csv" "$work/here/grades.csv"
echo "An array of three gave the same grades.csv as one machine."
