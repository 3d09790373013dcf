<feed xml:base="/a/" xml:lang="en"><entry><id>1</id><title type="html">&lt;b>T</title><link rel="alternate" href="1"/><updated>2025-03-07T01:02:03Z</updated>
<author><name>Ann</name></author><category term="sea"/><content mode="base64">VGlkZXM=</content></entry></feed>
