<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
<id>urn:wordloom:{{ id }}</id>
<title>Stories{% if stories.iter().any(self::is_invented) %} (invented, for a demo){% endif %}</title>
<author><name>wordloom</name></author>
<updated>{{ updated.to_rfc3339() }}</updated>
<link href="http://{{ host }}/news"/>
<link rel="self" href="http://{{ host }}/news.atom"/>
{%- for story in stories %}
<entry>
<id>urn:wordloom:{{ id }}:{{ story.story_id }}</id>
<title type="text">{{ self::printable(story.title) }}</title>
<link href="http://{{ host }}/story?id={{ story.story_id }}"/>
<updated>{{ story.last_seen.unwrap_or(*updated).to_rfc3339() }}</updated>
<summary type="text">{% if let Some(lead) = story.articles.first() %}{{ self::summary(lead) }} {% endif %}({{ self::sizes(story) }}){% if let Some(first) = story.who_was_first() %} {{ self::printable(first) }}{% endif %}</summary>
</entry>
{%- endfor %}
</feed>
