#!/usr/bin/env bash
# Tests and times pegcount on a graphics card, in under five minutes, and writes one report. It goes on past failures.
#
#     benches/card.sh [BINARY [REPORT [DEVICE]]]
#
# BINARY is a release build, by default target/release/pegcount. REPORT is by default card-report.md, and DEVICE is an
# index or part of a name from `pegcount devices`. The status is 1 if a step on the card failed or gave other figures
# than the CPU.
set -u
binary=${1:-target/release/pegcount}
report=${2:-card-report.md}
device=()
[[ $# -lt 3 ]] || device=(--device "$3")
gpu=(--backend gpu ${device[@]+"${device[@]}"})

if ! version=$("$binary" --version 2>/dev/null); then
    echo "cannot run $binary; build it with \`cargo build --release\`, or give its path" >&2
    exit 2
fi
if ! : >>"$report"; then
    echo "cannot write $report; give another path" >&2
    exit 2
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
end=$((SECONDS + 290))
status=0
TIMEFORMAT=%2R

# step NAME LIMIT ARGUMENTS...: runs pegcount for at most so many seconds, and adds a row and a section to the report.
# Its figures are compared with those of the first step of that name which ran to its end.
step() {
    local name=$1 limit=$2 outcome=ok seconds='' pid
    shift 2
    local first="$work/$name.first"
    [[ $limit -le $((end - SECONDS)) ]] || limit=$((end - SECONDS))
    echo "pegcount $*" >&2
    : >"$work/out"
    : >"$work/err"
    if [[ $limit -le 0 ]]; then
        outcome="no time left"
    else
        # A driver that hangs heeds no --time-limit, so the whole process group is killed.
        set -m
        (time "$binary" "$@" >"$work/out" 2>"$work/err") 2>"$work/time" </dev/null &
        pid=$!
        set +m
        trap 'kill -9 -- "-$pid" 2>/dev/null; exit 130' INT TERM
        local until=$((SECONDS + limit))
        while kill -0 "$pid" 2>/dev/null && [[ $SECONDS -lt $until ]]; do sleep 0.1; done
        if kill -9 -- "-$pid" 2>/dev/null; then
            wait "$pid"
            outcome="stopped after $limit s"
        elif wait "$pid"; then
            seconds=$(<"$work/time")
            [[ -e $first ]] || cp "$work/out" "$first"
            cmp -s "$work/out" "$first" || outcome="OTHER FIGURES"
            if [[ $outcome == ok ]] && grep -qE 'fails its test|\. Now |had to try again' "$work/err"; then
                outcome="ok, by a detour"
            fi
        else
            outcome="FAILED with status $?"
        fi 2>/dev/null
    fi
    # The CPU may be too slow for its turn, and that is no fault of the card's.
    [[ $outcome == ok* || ($* == *"--backend cpu"* && $outcome != [FO]*) ]] || status=1
    echo "| \`$*\` | $outcome | $seconds |" >>"$work/rows"
    printf '\n## %s\n\n~~~text\n%s\n~~~\n' "$*" "$(cat "$work/err" "$work/out")" >>"$work/sections"
}

english=(count english --finish d4 --format csv)
french=(levels french --columns paths --format csv)
table=(levels wiegleb --format csv)
count=(count wiegleb --finish e5 --format csv)

step devices 10 devices
step tests 70 devices --test ${device[@]+"${device[@]}"}
step english 30 "${english[@]}" "${gpu[@]}" --profile
# These boards would take a software adapter hours, and more memory than it is safe to give it.
is_large=true
if grep -q 'a software adapter' "$work/err"; then is_large=false; fi
step english 30 "${english[@]}" "${gpu[@]}"
step english 10 "${english[@]}" --backend cpu
step verify 90 verify "${gpu[@]}"
if $is_large; then
    # The first run of each has the driver cache its kernels, and the second is not slowed by timestamps.
    for profile in --profile ''; do
        step french 15 "${french[@]}" "${gpu[@]}" $profile
        step table 20 "${table[@]}" "${gpu[@]}" $profile
        step count 30 "${count[@]}" "${gpu[@]}" $profile
    done
    step table 20 "${table[@]}" --profile
    # As on a card with little memory, through which the levels must stream.
    step table 30 "${table[@]}" "${gpu[@]}" --gpu-memory 6G
    step french 30 "${french[@]}" --backend cpu
    step table 60 "${table[@]}" --backend cpu
    step count 120 "${count[@]}" --backend cpu
fi

{
    echo "# $version on $(uname -sm) with $(getconf _NPROCESSORS_ONLN) cores, $(date -u +%F)"
    echo
    echo "Each time is that of one whole process. Steps that ask the same question have had their figures compared."
    $is_large || echo "The adapter is a software one, so its times say nothing about a GPU, and the large boards are left out."
    printf '\n| pegcount | outcome | seconds |\n|---|---|---|\n'
    cat "$work/rows"
} | tee "$report"
cat "$work/sections" >>"$report"
echo "the whole report is in $report" >&2
exit $status
