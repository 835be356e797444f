<?xml version="1.0" encoding="UTF-8"?>
<graph>
  <vertices>
    <vertex label="Bidding"/>
    <vertex label="Agreed, Cheap"/>
    <vertex label="Agreed"/>
    <vertex label="Withdrawn"/>
  </vertices>
  <edges>
    <edge from="1" to="2" label="&lt;low,accept&gt;"/>
    <edge from="1" to="3" label="&lt;high,accept&gt; &lt;high,refuse&gt;"/>
    <edge from="1" to="4" label="&lt;low,refuse&gt;"/>
  </edges>
</graph>
