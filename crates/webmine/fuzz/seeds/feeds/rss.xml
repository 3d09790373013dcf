<?xml version="1.0" encoding="utf-8"?><rss><channel><title>海港</title><link>/</link><language>zh</language>
<item><title>A &amp;amp; B</title><link>1.html</link><guid isPermaLink="false">1</guid><pubDate>Fri, 07 Mar 2025 15:05:00 CST</pubDate>
<author>a@harbour.example (Ann)</author><description><![CDATA[<p>Tides</p>]]></description></item><!-- c --><item><title>港口</title></item></channel></rss>
