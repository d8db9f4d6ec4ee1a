#!/bin/sh
# Rebuilds the SPIR-V beside this script. It is committed so that building Retake needs no shader compiler.
set -eu
cd "$(dirname "$0")"
for source in *.vert *.frag *.comp; do
    { echo '#version 450' && cat planted.glsl "$source"; } |
        glslangValidator --quiet -V -g0 -o "$source.spv" --stdin -S "${source##*.}"
done
