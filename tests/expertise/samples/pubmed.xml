<?xml version="1.0" encoding="UTF-8"?>
<PubmedArticleSet>
  <PubmedArticle>
    <MedlineCitation>
      <Article>
        <Journal><JournalIssue><PubDate><Year>2020</Year></PubDate></JournalIssue><Title>Soil Letters</Title></Journal>
        <ArticleTitle>Mapping soil carbon from <i>orbit</i></ArticleTitle>
        <Abstract><AbstractText Label="AIM">We map carbon in soils,</AbstractText><AbstractText>at 30% of the cost.</AbstractText></Abstract>
        <AuthorList><Author><LastName>Prado</LastName><ForeName>Ana Beatriz</ForeName></Author><Author><LastName>Lima</LastName><ForeName>João</ForeName></Author></AuthorList>
        <PublicationTypeList><PublicationType>Journal Article</PublicationType></PublicationTypeList>
      </Article>
      <MeshHeadingList><MeshHeading><DescriptorName>Soil</DescriptorName></MeshHeading></MeshHeadingList>
      <KeywordList Owner="NOTNLM"><Keyword>soil carbon</Keyword><Keyword>remote sensing</Keyword></KeywordList>
    </MedlineCitation>
    <PubmedData><ArticleIdList><ArticleId IdType="doi">10.5555/soil_1</ArticleId></ArticleIdList></PubmedData>
  </PubmedArticle>
  <PubmedArticle>
    <MedlineCitation>
      <Article>
        <Journal><JournalIssue><PubDate><MedlineDate>2018 Jan-Feb</MedlineDate></PubDate></JournalIssue><Title>Encontro da Água</Title></Journal>
        <ArticleTitle>Política hídrica &amp; educação</ArticleTitle>
        <AuthorList><Author><LastName>Prado</LastName><ForeName>Ana Beatriz</ForeName></Author></AuthorList>
        <PublicationTypeList><PublicationType>Congress</PublicationType></PublicationTypeList>
      </Article>
    </MedlineCitation>
    <PubmedData><ReferenceList><Reference><ArticleIdList><ArticleId IdType="doi">10.5555/cited</ArticleId></ArticleIdList></Reference></ReferenceList></PubmedData>
  </PubmedArticle>
</PubmedArticleSet>
