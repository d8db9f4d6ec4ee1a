#!/bin/sh
# Rebuilds the SPIR-V beside this script. It is committed so that building Retake needs no shader compiler.
set -eu
cd "$(dirname "$0")"
compile() { output=$1; shift; glslangValidator --quiet -V -g0 -o "$output.spv" "$@"; }
compile cover cover.vert
compile read_float read_samples.comp -DTEXTURE=texture2DMS -DTO_BITS=floatBitsToUint
compile read_uint read_samples.comp -DTEXTURE=utexture2DMS -DTO_BITS=uvec4
compile read_sint read_samples.comp -DTEXTURE=itexture2DMS -DTO_BITS=uvec4
compile write_float write_samples.frag -DCOLOUR=vec4 -DFROM_BITS=uintBitsToFloat
compile write_uint write_samples.frag -DCOLOUR=uvec4 -DFROM_BITS=uvec4
compile write_sint write_samples.frag -DCOLOUR=ivec4 -DFROM_BITS=ivec4
compile write_depth write_samples.frag -DDEPTH
compile write_stencil write_samples.frag
