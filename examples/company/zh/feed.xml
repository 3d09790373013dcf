<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0">
<channel>
<title>汽车新闻</title>
<item>
<title>蓝鲸汽车因刹车缺陷召回3.2万辆浪花货车</title>
<link>https://donglan-wire.example/recall</link>
<description>蓝鲸汽车宣布召回3.2万辆浪花货车，原因是制动阀存在缺陷，可能导致刹车失灵。今年一月以来，已有多名车主投诉这一故障。蓝鲸汽车表示，经销商将为每辆车免费更换制动阀。</description>
</item>
<item>
<title>海洋馆蓝鲸标本周日起展出</title>
<link>https://qingyu-daily.example/museum</link>
<description>青屿海洋馆的蓝鲸标本将于周日起对外展出，标本长二十二米。展厅上午十点开放，市民可在网上预约。</description>
</item>
</channel>
</rss>
