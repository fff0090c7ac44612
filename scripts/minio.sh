#!/usr/bin/env bash
# A MinIO on loopback, with its data and keys in .minio/.
#   start | stop          run it, with the bucket `wordloom`
#   install               print the folder that holds the program, fetching it if need be
#   with STORE COMMAND…   run a command, with this MinIO's keys if STORE is meant for it
set -euo pipefail

home=$(cd "$(dirname "$0")/.." && pwd)/.minio
port=${MINIO_PORT:-9000}

fail() {
    echo "error: $1" >&2
    exit 1
}

install() {
    "$(dirname "$0")/conda-program.sh" minio minio-server "$home/conda"
}

# The id of a process that has ended may be another program's by now.
is_running() {
    [ -f "$home/pid" ] && ps -p "$(cat "$home/pid")" -o args= | grep -qF "server $home/data"
}

random_key() {
    od -An -N16 -tx1 /dev/urandom | tr -d ' \n'
}

# The keys reach curl by standard input, since arguments are visible to every user.
make_bucket() {
    echo "user = $AWS_ACCESS_KEY_ID:$AWS_SECRET_ACCESS_KEY" |
        curl --config - --silent --noproxy '*' --max-time 5 --output /dev/null --write-out '%{http_code}' \
            --aws-sigv4 aws:amz:us-east-1:s3 --header 'x-amz-content-sha256: UNSIGNED-PAYLOAD' \
            --request PUT "$AWS_ENDPOINT_URL/wordloom"
}

launch() {
    local programs
    programs=$(install)
    mkdir -p "$home/data"
    (
        umask 077
        printf 'export %s\n' "AWS_ENDPOINT_URL=http://127.0.0.1:$port" "AWS_ACCESS_KEY_ID=$(random_key)" \
            "AWS_SECRET_ACCESS_KEY=$(random_key)" "AWS_SESSION_TOKEN=" >"$home/env"
    )
    source "$home/env"
    MINIO_ROOT_USER=$AWS_ACCESS_KEY_ID MINIO_ROOT_PASSWORD=$AWS_SECRET_ACCESS_KEY MINIO_UPDATE=off MINIO_BROWSER=off \
        nohup "$programs/minio" server "$home/data" --address "127.0.0.1:$port" --quiet >"$home/log" 2>&1 </dev/null &
    echo $! >"$home/pid"
}

start() {
    is_running || launch
    source "$home/env"
    for _ in $(seq 150); do
        sleep 0.2
        is_running || fail "MinIO did not start; see $home/log. If port $port is taken, set MINIO_PORT"
        case $(make_bucket || true) in
        200 | 409)
            echo "MinIO runs at $AWS_ENDPOINT_URL, with the bucket \`wordloom\`. Try:"
            echo "  make crawl STORE=s3://wordloom/demo && make graph STORE=s3://wordloom/demo"
            echo "For other programs, \`source .minio/env\` sets its keys. \`make minio-stop\` stops it."
            return
            ;;
        esac
    done
    fail "cannot make the bucket; see $home/log, and check that curl is 7.75 or newer"
}

stop() {
    if is_running; then kill "$(cat "$home/pid")"; fi
    while is_running; do sleep 0.1; done
    rm -f "$home/pid"
}

with() {
    local store=$1 chosen="${AWS_ENDPOINT_URL:-}${AWS_ENDPOINT_URL_S3:-}${AWS_ENDPOINT:-}"
    shift
    # STORE may be a job file that names the store. Any other bucket is somebody's real one.
    if [ -f "$store" ]; then store=$(cat "$store"); fi
    if [[ -z $chosen && "$store ${WORDLOOM_STORE:-} " =~ s3://wordloom[^[:alnum:]._-] ]] && is_running; then
        source "$home/env"
    fi
    exec "$@"
}

case ${1:-} in
start | stop | install | with) "$@" ;;
*) fail "say start, stop, install or with" ;;
esac
