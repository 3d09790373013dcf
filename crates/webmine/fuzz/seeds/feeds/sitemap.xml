<urlset><url><loc>https://harbour.example/1</loc><lastmod>2025-03-07</lastmod><news:news><news:title>T</news:title></news:news></url></urlset>
