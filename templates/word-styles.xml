<w:style w:type="table" w:default="1" w:styleId="Table">
  <w:name w:val="Table"/>
  <w:tblPr>
    <w:tblBorders>
      <w:bottom w:val="single" w:sz="4" w:color="BBBBBB"/>
      <w:insideH w:val="single" w:sz="4" w:color="BBBBBB"/>
    </w:tblBorders>
    <w:tblCellMar>
      <w:top w:w="30" w:type="dxa"/><w:left w:w="100" w:type="dxa"/>
      <w:bottom w:w="30" w:type="dxa"/><w:right w:w="100" w:type="dxa"/>
    </w:tblCellMar>
  </w:tblPr>
  <w:tblStylePr w:type="firstRow">
    <w:rPr><w:b/></w:rPr>
    <w:tcPr><w:shd w:val="clear" w:color="auto" w:fill="F1EEE8"/></w:tcPr>
  </w:tblStylePr>
</w:style>
<w:style w:type="paragraph" w:customStyle="1" w:styleId="Compact">
  <w:name w:val="Compact"/><w:basedOn w:val="BodyText"/>
  <w:pPr><w:spacing w:before="36" w:after="36"/></w:pPr>
  <w:rPr><w:sz w:val="20"/></w:rPr>
</w:style>
<w:style w:type="paragraph" w:styleId="Subtitle">
  <w:name w:val="Subtitle"/><w:basedOn w:val="BodyText"/>
  <w:pPr><w:jc w:val="center"/></w:pPr>
  <w:rPr><w:color w:val="565D66"/><w:sz w:val="20"/></w:rPr>
</w:style>
<w:style w:type="paragraph" w:styleId="BlockText">
  <w:name w:val="Block Text"/><w:basedOn w:val="BodyText"/>
  <w:pPr>
    <w:keepNext/><w:pBdr><w:left w:val="single" w:sz="18" w:space="8" w:color="CCCCCC"/></w:pBdr>
    <w:spacing w:before="120" w:after="40"/><w:ind w:left="240"/>
  </w:pPr>
  <w:rPr><w:sz w:val="22"/></w:rPr>
</w:style>
<w:style w:type="paragraph" w:customStyle="1" w:styleId="EvidenceDetails">
  <w:name w:val="Evidence Details"/><w:basedOn w:val="BodyText"/>
  <w:pPr><w:spacing w:before="0" w:after="160"/><w:ind w:left="240"/></w:pPr>
  <w:rPr><w:color w:val="565D66"/><w:sz w:val="18"/></w:rPr>
</w:style>
<w:style w:type="paragraph" w:styleId="FootnoteText">
  <w:name w:val="footnote text"/><w:basedOn w:val="Normal"/>
  <w:pPr><w:spacing w:after="40"/></w:pPr>
  <w:rPr><w:sz w:val="16"/></w:rPr>
</w:style>
<w:style w:type="paragraph" w:styleId="Bibliography">
  <w:name w:val="Bibliography"/><w:basedOn w:val="Normal"/>
  <w:pPr><w:spacing w:after="100"/><w:ind w:left="400" w:hanging="400"/></w:pPr>
  <w:rPr><w:sz w:val="20"/></w:rPr>
</w:style>
