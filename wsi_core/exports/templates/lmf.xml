{% macro opening(about) %}
<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
<Lexicon id="{{ about.model.name | xml_id }}" label="{{ about.title }}" language="{{ about.model.language }}" email="" license="unspecified" version="{{ about.model.id }}" dc:description="{{ about.sentence }}">
{% endmacro %}

{% macro entries(entry, by_pos, about) %}
{% set lexicon = about.model.name | xml_id %}
{% for pos, senses in by_pos.items() %}
<LexicalEntry id="{{ lexicon }}-{{ entry.word | xml_id }}-{{ pos }}">
  <Lemma writtenForm="{{ entry.lemma }}" partOfSpeech="{{ pos }}"/>
  {% for sense in senses %}
  {% set id = lexicon ~ "-" ~ sense.id | xml_id %}
  <Sense id="{{ id }}" synset="{{ id }}-synset" dc:identifier="{{ sense.id }}" dc:title="{{ sense.label }}"{% if sense.links %} dc:relation="{{ sense.links | join(" ", "address") }}"{% endif %}>
    {% if sense.parent %}
    <SenseRelation relType="other" dc:type="subsense_of" target="{{ lexicon }}-{{ sense.parent | xml_id }}"/>
    {% endif %}
    {% for example in sense.examples %}
    <Example dc:source="{{ example.source }}">{{ example.text }}</Example>
    {% endfor %}
    {% for pattern in sense.patterns %}
    <Example dc:type="pattern" dc:relation="{{ pattern.relation }}">{{ pattern.text }}</Example>
    {% endfor %}
    <Count{% if entry.sampled_from %} note="Counted in {{ entry.mentions }} of {{ entry.sampled_from }} mentions"{% endif %}>{{ sense.count }}</Count>
  </Sense>
  {% endfor %}
</LexicalEntry>
{% endfor %}
{% endmacro %}

{% macro synsets(entry, by_pos, about) %}
{% for pos, senses in by_pos.items() %}
{% for sense in senses %}
{% set id = about.model.name | xml_id ~ "-" ~ sense.id | xml_id %}
<Synset id="{{ id }}-synset" ili="" partOfSpeech="{{ pos }}" members="{{ id }}" dc:subject="{{ sense.words | join(", ") }}"{% if sense.synonyms %} note="Near synonyms: {{ sense.synonyms | join(", ") }}"{% endif %}>
  <Definition>{{ sense.definition or sense.label }}</Definition>
</Synset>
{% endfor %}
{% endfor %}
{% endmacro %}

{% macro closing() %}
</Lexicon>
</LexicalResource>
{% endmacro %}
