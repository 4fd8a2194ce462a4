# The parts of a volume that can set file modes, and the modes that they set.
fileSourcesOf(volume): "[?volume.?secret, ?volume.?configMap, ?volume.?downwardAPI, ?volume.?projected]"
fileModesOf(source): "[?source.?defaultMode] + source.?items.orValue([]).map(item, [?item.?mode]).flatten()"
