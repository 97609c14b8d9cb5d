<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0">
  <channel>
    <title>Sample news</title>
    <link>https://example.org/</link>
    <description>Fiction, written by a language model</description>
    <item>
      <guid isPermaLink="false">feed-1</guid>
      <title>Late goal sends holders through</title>
      <description>The champions reached the cup final after their captain scored in the last minute of the match.</description>
    </item>
    <item>
      <guid isPermaLink="false">feed-2</guid>
      <title>Retailer warns on profit</title>
      <description>Shares fell after the company told investors that sales had slowed as prices rose.</description>
    </item>
    <item>
      <guid isPermaLink="false">feed-3</guid>
      <title>Blood test finds cancer sooner</title>
      <description>A hospital study found that patients who took the test began treatment months earlier, doctors said.</description>
    </item>
    <item>
      <guid isPermaLink="false">feed-4</guid>
      <title>Update drains phone batteries</title>
      <description>Engineers have withdrawn the software after users reported that apps crashed on older devices.</description>
    </item>
    <item>
      <guid isPermaLink="false">feed-5</guid>
      <title>Coalition loses housing vote</title>
      <description>The opposition called for an election after MPs rejected the minister's bill.</description>
    </item>
    <item>
      <guid isPermaLink="false">feed-6</guid>
      <title>Perfect lentil soup</title>
      <description>Fry onions with cumin and turmeric, stir in lentils and simmer gently until creamy.</description>
    </item>
  </channel>
</rss>
