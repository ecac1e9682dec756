{% macro opening(about) %}
<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0" type="lex-0">
<teiHeader>
  <fileDesc>
    <titleStmt><title>{{ about.title }}</title></titleStmt>
    <publicationStmt>
      <publisher/>
      <availability status="unknown"><p>The examples are quoted from the corpus.</p></availability>
    </publicationStmt>
  </fileDesc>
  <encodingDesc><projectDesc><p>{{ about.sentence }}</p></projectDesc></encodingDesc>
  <profileDesc>
    <langUsage><language role="objectLanguage" ident="{{ about.model.language }}"/></langUsage>
  </profileDesc>
</teiHeader>
<text><body>
{% endmacro %}

{% macro entry(entry, about) %}
<entry xml:id="{{ entry.word | xml_id }}" xml:lang="{{ about.model.language }}" type="mainEntry">
  <form type="lemma"><orth>{{ entry.lemma }}</orth></form>
  {% for sense in entry.under(None) recursive %}
  <sense xml:id="{{ sense.id | xml_id }}" n="{{ sense.id }}">
    {% if sense.pos %}
    <gramGrp><gram type="pos">{{ sense.pos }}</gram></gramGrp>
    {% endif %}
    <usg type="hint">{{ sense.label }}</usg>
    {% if sense.definition %}
    <def>{{ sense.definition }}</def>
    {% endif %}
    {% for link in sense.links %}
    <xr type="related" subtype="sameSense"><ref type="sense" target="{{ link.address }}">{{ link.entry }}</ref></xr>
    {% endfor %}
    <note type="count">{{ sense.count }}</note>
    {% if entry.sampled_from %}
    <note type="sample">Counted in {{ entry.mentions }} of {{ entry.sampled_from }} mentions</note>
    {% endif %}
    {% for synonym in sense.synonyms %}
    <xr type="synonymy"><ref type="entry">{{ synonym }}</ref></xr>
    {% endfor %}
    {% for pattern in sense.patterns %}
    <form type="{{ "fixedPhrase" if pattern.is_fixed else "collocation" }}"><orth>{{ pattern.text }}</orth><gramGrp><gram type="collocate">{{ pattern.relation }}</gram></gramGrp><note type="count">{{ pattern.count }}</note></form>
    {% endfor %}
    <note type="typicalWords">{{ sense.words | join(", ") }}</note>
    {% for example in sense.examples %}
    <cit type="example"><quote>{{ example.text }}</quote><bibl>{{ example.source }}</bibl></cit>
    {% endfor %}
{{ loop(entry.under(sense.id)) }}  </sense>
  {% endfor %}
</entry>
{% endmacro %}

{% macro closing() %}
</body></text>
</TEI>
{% endmacro %}
