#!/usr/bin/env bash
# Fills .fuzz/corpus with first inputs for each target, made from the demo. Usage: .fuzz/seed.sh PATH-TO-WORLDKILN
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
castle=file=castle/kilnhold.aiv
number=0
while read -r request; do
  printf 'castle %s\n%s\ncastle/undo %s&revision=2\n' $castle "$request" $castle > "request-$((number += 1))"
done << REQUESTS
castle/edit $castle&revision=1 {"op":"draw","item":"moat","shape":{"brush":{"path":[[3,3],[9,20]],"size":2}},"after":1}
castle/edit $castle&revision=1 {"op":"move","selection":{"items":[[1,[43,43]]],"markers":[0]},"by":[1,-1]}
castle/edit $castle&revision=1&brief=true&cursor=3 {"op":"move-step","step":5,"to":2}
castle/preview $castle {"op":"place","item":"hovel","shape":{"ring":[[20,20],[25,20]]},"after":0}
castle/save $castle&revision=1 {"name":"b.aivjson","overwrite":true}
castle/fit $castle&map=map/kiln-valley.map&player=1
castle/new edition=classic
upload name=a.aivjson&alone=true {"pauseDelayAmount":1,"frames":[],"miscItems":[]}
fields $castle&at=0.1&first=0&count=5
bytes $castle&offset=10&length=16
export $castle&format=aivjson&part=0
vtex/tiles file=vtex/static.vtex_idx [{"level":1,"x":0,"y":1,"layer":2,"channels":"a"}]
stbsp/cell file=stbsp/plaza.stbsp&x=100&y=-1e3
lords folder=lords/&aic=a
job job=convert&folder=castle/&format=json
REQUESTS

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
seed workbench request-*
seed worlddir minimap/*.worldDir small/*.worldDir
seed worldmap small/*.worldMap
