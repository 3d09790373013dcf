<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0">
<channel>
<title>Motor news</title>
<item>
<title>Regulator opens investigation into Quillon Wren brake defect</title>
<link>https://alder-post.example/probe</link>
<description>The transport regulator has opened a formal investigation into the brake defect of the Quillon Wren. Quillon Motors is accused of hiding the fault for months before it recalled 32,000 vans.</description>
</item>
<item>
<title>Tarnwick Auto reports record sales</title>
<link>https://coast-wire.example/sales</link>
<description>Tarnwick Auto sold a record 14,000 vans in February, and its profit rose by a third. Tarnwick won two large orders from parcel firms during the month.</description>
</item>
<item>
<title>Quillon recalls 32,000 vans over a brake defect</title>
<link>https://alder-post.example/recall</link>
<description>From Coast Wire. Quillon Motors is recalling 32,000 Wren vans because a defect can make the brakes fail. Owners have complained of the fault since January. Quillon said that dealers would replace a valve in each van free of charge.</description>
</item>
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
