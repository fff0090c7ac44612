#!/usr/bin/env bash
# A scheduler and two executors on loopback, with their logs in .cluster/.
#   start BINARY [FLAG…]   run them; the flags go to the executors
#   stop
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
home=$root/.cluster
address=127.0.0.1:${CLUSTER_PORT:-50050}

# The id of a process that has ended may be another program's by now.
is_running() {
    [ -f "$home/$1.pid" ] && ps -p "$(cat "$home/$1.pid")" -o args= | grep -qF " cluster ${1%-*} "
}

# Starts a process, and waits until it says that it is ready.
launch() {
    local name=$1 ready=$2
    shift 2
    nohup "$@" >"$home/$name.log" 2>&1 </dev/null &
    echo $! >"$home/$name.pid"
    until grep -qsF "$ready" "$home/$name.log"; do
        sleep 0.2
        if ! is_running "$name"; then
            cat "$home/$name.log" >&2
            stop
            exit 1
        fi
    done
}

start() {
    local binary=$1 cores
    shift
    # Those of an earlier start may be another build, or have the keys of an earlier MinIO.
    stop
    mkdir -p "$home"
    if [ -z "${AWS_ENDPOINT_URL:-}${AWS_ENDPOINT_URL_S3:-}${AWS_ENDPOINT:-}" ]; then
        "$root/scripts/minio.sh" start >/dev/null
        source "$root/.minio/env"
    fi
    # Each would take half of the machine's memory.
    [[ " $* " == *" --memory"* ]] || set -- --memory 2GB "$@"
    cores=$((($(getconf _NPROCESSORS_ONLN) + 1) / 2))
    launch scheduler "listens on" "$binary" cluster scheduler --port "${address#*:}"
    for name in executor-1 executor-2; do
        launch $name "works for" "$binary" cluster executor --scheduler "$address" --cores $cores "$@"
    done
    echo "A scheduler runs at $address, with two executors. Try:"
    echo "  make crawl STORE=s3://wordloom/demo && make graph STORE=s3://wordloom/demo CLUSTER=$address"
    echo "\`make cluster-stop\` stops them, and \`make minio-stop\` their MinIO."
}

stop() {
    for name in executor-1 executor-2 scheduler; do
        if is_running $name; then kill "$(cat "$home/$name.pid")"; fi
        while is_running $name; do sleep 0.1; done
        rm -f "$home/$name.pid" "$home/$name.log"
    done
}

case ${1:-} in
start | stop) "$@" ;;
*) echo "error: say start or stop" >&2 && exit 1 ;;
esac
