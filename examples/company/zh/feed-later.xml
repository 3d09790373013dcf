<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0">
<channel>
<title>汽车新闻</title>
<item>
<title>蓝鲸汽车因浪花货车刹车缺陷被立案调查</title>
<link>https://qingyu-daily.example/probe</link>
<description>市场监管部门已对蓝鲸汽车立案调查。蓝鲸汽车被指在召回3.2万辆浪花货车之前，隐瞒刹车缺陷长达数月。</description>
</item>
<item>
<title>云鹿汽车二月销量创新高</title>
<link>https://donglan-wire.example/sales</link>
<description>云鹿汽车二月售出货车1.4万辆，销量创新高，利润增长三成。云鹿汽车当月还赢得两家快递企业的大额订单。</description>
</item>
<item>
<title>刹车存在缺陷 蓝鲸汽车召回3.2万辆货车</title>
<link>https://qingyu-daily.example/recall</link>
<description>据东岚通讯社报道，蓝鲸汽车宣布召回3.2万辆浪花货车，原因是制动阀存在缺陷，可能导致刹车失灵。今年一月以来，已有多名车主投诉这一故障。蓝鲸汽车表示，经销商将为每辆车免费更换制动阀。</description>
</item>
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
