#!/usr/bin/env bash
# Fills fuzz/corpus with first inputs for each target, made from the demo. Usage: fuzz/seed.sh PATH-TO-WORLDKILN
set -euo pipefail
worldkiln=$(realpath "$1")
documents=$(realpath "$(dirname "$0")/../tests/cli/documents")
corpus=$(realpath "$(dirname "$0")")/corpus
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
seed() { mkdir -p "$corpus/$1" && cp "${@:2}" "$corpus/$1/"; }

"$worldkiln" demo . --quiet
for format in aiv aivjson vtex-index worlddir worldmap stbsp; do
  "$worldkiln" convert "$documents/$format.json" --to "$format" --out-dir small --quiet
done
"$worldkiln" convert small/stbsp.stbsp scene.glb --quiet
# An index with tables of the usual size is too slow to try often.
sed -E 's/"rows": [0-9]+/"rows": 4096/' "$documents/vtex-index.json" | "$worldkiln" convert - short.vtex_idx --quiet
"$worldkiln" castle costs --csv > costs.csv
printf 'x;y;z\r\n1,5;2;64\r\n' > probes.csv
cat stbsp/mp_outpost.bsp stbsp/mp_outpost_spawn.ent > map.bsp
printf '\x00\x04\x82\x24\x25\x8f\x80\x7f' > stream.dcl
printf '\x20a\xe0\xff\x01\x00' > block.fastlz
tail -c +9 vtex/static.vtex6 > stream.lzma
printf '\x1e\x00\x11\x87\x10\x00\x01\x85\x89\x8f\x3c\x00\x12\x73\xc5\x0e\x31\x80\xc0\xb1\xa0\x0b\x74' > stream.lzham
"$worldkiln" vpk extract vpk/*_dir.vpk --out-dir depot --quiet

seed aiv castle/*.aiv small/*.aiv
seed aivjson castle/*.aivjson small/*.aivjson
seed bsp map.bsp depot/maps/*.bsp
seed dcl stream.dcl
seed document "$documents"/*.json
seed fastlz block.fastlz
seed gltf scene.glb
seed lord lords/resources/ai/Potter/*.json lords/resources/ai/Potter/aiv/*.json
seed lzham stream.lzham
seed lzma stream.lzma
seed map map/*.map
seed mdl depot/models/depot/*.mdl
seed stbsp small/*.stbsp
seed text costs.csv probes.csv vtex/source/manifest.json
seed vmt depot/materials/world/outpost/*.vmt
seed vpk vpk/*_dir.vpk
seed vtex_index short.vtex_idx
seed vtex_tile vtex/static.vtex5 vtex/static.vtex6
seed worlddir minimap/*.worldDir small/*.worldDir
seed worldmap small/*.worldMap
