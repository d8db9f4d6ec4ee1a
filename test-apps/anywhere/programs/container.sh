#!/bin/sh
# container.sh [BWRAP OPTIONS] -- GAME...: stands in for Steam's container, and does what pressure-vessel does to a game's
# environment. The preloads travel as an argument, the implicit layers are copied and their folders masked, /run is
# private, and only what PRESSURE_VESSEL_FILESYSTEMS_RW lists is added to the mounts.
set -eu
if [ "$1" = --inside ]; then
    preloads=$2
    shift 2
    LD_PRELOAD=$preloads exec "$@" 3>&- 4>&- 5>&- 6>&- 7>&- 8>&- 9>&-
fi

options=
while [ "$1" != -- ]; do
    options="$options $1"
    shift
done
shift

layers=vulkan/implicit_layer.d
rm -rf imported
mkdir -p imported/$layers
for folder in $(echo "${PRESSURE_VESSEL_FILESYSTEMS_RW:-}" | tr : ' '); do
    options="$options --bind $folder $folder"
done
for folder in $(echo "$XDG_DATA_DIRS" | tr : ' '); do
    [ -d "$folder/$layers" ] || continue
    find "$folder/$layers" -name '*.json' -exec cp {} imported/$layers ';'
    options="$options --tmpfs $folder/$layers"
done

# No shim is let into bwrap, so that nothing mends the environment on the way in.
preloads=$LD_PRELOAD config=$RETAKE_CONFIG
# shellcheck disable=SC2086
RETAKE_CONFIG='' LD_PRELOAD='' exec bwrap --new-session --dev-bind / / --tmpfs /run $options --bind "$PWD" "$PWD" \
    --unsetenv LD_PRELOAD --setenv RETAKE_CONFIG "$config" --setenv XDG_RUNTIME_DIR /run \
    --setenv XDG_DATA_DIRS "$PWD/imported" "$0" --inside "$preloads" "$@"
