#!/bin/sh
# Rebuilds the SPIR-V beside this script. It is committed so that building Retake needs no shader compiler.
set -eu
cd "$(dirname "$0")"
compile() { # output, stage, definition, sources
    output=$1 stage=$2 definition=$3
    shift 3
    { echo '#version 450'; cat common.glsl "$@"; } | glslangValidator --quiet -V -g0 --stdin -S "$stage" "-D$definition" -o "$output.spv" >/dev/null
}
compile shapes.vert vert SHAPES shapes.vert
compile flat.frag frag FLAT flat.frag
for stage in vert frag comp; do
    compile "operations.$stage" "$stage" "IS_$(echo "$stage" | tr '[:lower:]' '[:upper:]')" operations.glsl
done
for kind in 0 1 2 3 4 5; do
    compile "fetches.$kind.frag" frag "SAMPLER=$kind" fetches.frag
done
