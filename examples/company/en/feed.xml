<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0">
<channel>
<title>Motor news</title>
<item>
<title>Quillon Motors recalls 32,000 Wren vans over a brake defect</title>
<link>https://coast-wire.example/recall</link>
<description>Quillon Motors is recalling 32,000 Wren vans because a defect can make the brakes fail. Owners have complained of the fault since January. Quillon said that dealers would replace a valve in each van free of charge.</description>
</item>
<item>
<title>Spring fair returns to Quillon Park</title>
<link>https://alder-post.example/park</link>
<description>The spring fair returns to Quillon Park on Sunday, with forty stalls and a brass band. The gates open at ten and entry is free.</description>
</item>
</channel>
</rss>
