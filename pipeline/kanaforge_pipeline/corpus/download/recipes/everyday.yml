# A few hundred megabytes: modern text of many kinds, the first part of Wikipedia, and some books.
# docs/recipes.md explains the keys. Wikimedia, Aozora Bunko and Tatoeba keep no old versions.
sources:
  - name: wikipedia
    kind: wikipedia
    fetch: wikimedia
    url: https://dumps.wikimedia.org/jawiki
    first_mb: 100
    weight: 0.5
    credit: Japanese Wikipedia, by its contributors
    licence: CC BY-SA 4.0

  - name: aozora
    kind: aozora
    fetch: aozora
    url: https://www.aozora.gr.jp
    works: 1500
    weight: 0.15
    credit: works from Aozora Bunko, typed and proofread by its volunteers
    licence: expired copyright

  - name: wikinews
    fetch: wikimedia
    url: https://dumps.wikimedia.org/jawikinews
    weight: 1
    credit: Japanese Wikinews, by its contributors
    licence: CC BY

  - name: tatoeba
    url: https://downloads.tatoeba.org/exports/per_language/jpn/jpn_sentences.tsv.bz2
    format: tsv
    text_field: 3
    weight: 1
    credit: example sentences of the Tatoeba project, by its contributors
    licence: CC BY 2.0 FR

  - name: chat
    url: https://github.com/nu-dialogue/real-persona-chat/archive/28d0b6b3865b29cabc26c230a2db37cdf315e937.zip
    files: real_persona_chat/dialogues/*.json
    sha256: e0b74d0ee8bab399044b9b9ea1343267dc83003f9247eacb44a75792708c2d68
    format: json
    text_field: utterances[].text
    weight: 1
    credit: RealPersonaChat, by nu-dialogue
    licence: CC BY-SA 4.0; do not try to identify its speakers

  - name: group-chat
    counted_as: dialogue
    url: https://github.com/nu-dialogue/multi-relational-multi-party-chat-corpus/archive/e6e39cb896df88781c7a2e0451226a527c5f1e2e.zip
    files: multi_relational_multi_party_chat_corpus/dialogues/*/*.json
    sha256: 3944af80fa70041e6155232fc3853577c885100aa4b02553a6c35cdb301fbacf
    format: json
    text_field: utterances[].text
    weight: 1
    credit: the Multi-Relational Multi-Party Chat Corpus, by nu-dialogue
    licence: CC BY-SA 4.0; do not try to identify its speakers

  - name: travel
    counted_as: dialogue
    url: https://github.com/megagonlabs/asdc/archive/f37d6575c73602adcb8ae3687520726793baa672.zip
    files: [data/main/dialog/json/*.json, data/vanilla/topic.*.jsonl]
    sha256: a66152cf0545fd99e6d3d323ac79be07867da862da68d4d20abb03fd814b45c1
    format: json
    text_field: utterances[].text
    weight: 1
    credit: the Accommodation Search Dialog Corpus, by Megagon Labs
    licence: CC BY 4.0

  - name: business
    url: https://github.com/retarfi/economy-watchers-survey/archive/3a7c7194e2b19294fc4bdf7630177b1fd115f634.zip
    files: data/current/20[12]*.json
    sha256: faf2c2d7795f14e170332377902f05ab33e564ffc7a2e56a43a1925c723c1c1e
    format: json
    text_field: 追加説明及び具体的状況の説明
    weight: 1
    credit: the Cabinet Office's Economy Watchers Survey, compiled by Masahiro Suzuki and Hiroki Sakaji
    licence: CC BY 4.0

  - name: reviews
    counted_as: short
    url: https://github.com/megagonlabs/quasi_japanese_reviews/archive/2a69131592b85d30b33ebb99860b101e9f3c8d27.zip
    files: data/text/*/*.txt
    sha256: d7e5c8dc76db768d892ced6ed014abc138ce2724810ba77207134063d8573084
    format: plain
    weight: 1
    credit: Quasi Japanese Reviews, by Megagon Labs
    licence: CC BY 4.0

  - name: captions
    counted_as: short
    url: https://github.com/yahoojapan/JGLUE/raw/6f071c09316baae89c3d083a90985b4b1cb9968c/datasets/jsts-v1.3/train-v1.3.json
    sha256: db6bd653270ac9786759920413a48973164d322998f34dd4ae32202af5e66969
    format: jsonl
    text_field: sentence1
    weight: 1
    credit: JSTS of JGLUE, by Yahoo Japan and Waseda University
    licence: CC BY-SA 4.0

  - name: questions
    counted_as: short
    url: https://github.com/yahoojapan/JGLUE/raw/6f071c09316baae89c3d083a90985b4b1cb9968c/datasets/jcommonsenseqa-v1.3/train-v1.3.json
    sha256: 9b55fae5ecb3aedd6f8ce5bc09196c3b629864668ec6c18eee4d65c0aa48229e
    format: jsonl
    text_field: question
    weight: 1
    credit: JCommonsenseQA of JGLUE, by Yahoo Japan and Waseda University
    licence: CC BY-SA 4.0

  - name: rails-guides
    counted_as: technical
    url: https://github.com/yasslab/railsguides.jp/archive/9836cf7cc871d2750af8a298c0b63880b32cc710.zip
    files: guides/source/ja/*.md
    sha256: 96f4dacdfc4112fb8c98f7991fbe1c210b6c21e0f0ae94e2fb289f0429f6b994
    format: markdown
    weight: 1
    credit: the Rails Guides in Japanese, by YassLab and contributors
    licence: CC BY-SA 4.0

  - name: js-primer
    counted_as: technical
    url: https://github.com/js-primer/js-primer/archive/487992073c5b02f28dd1caea4e72d661e0e421e9.zip
    files: source/**/*.md
    sha256: 0f9cadd4348f433b3cbcff4003d34ac9eee91e8ad0eb573d2b2a7e23364fa803
    format: markdown
    weight: 1
    credit: JavaScript Primer, by the jsprimer project
    licence: CC BY 4.0

  - name: cpprefjp
    counted_as: technical
    url: https://github.com/cpprefjp/site/archive/65be279432a0c3794e82342318fc4d43848fdc09.zip
    files: [article/**/*.md, lang/**/*.md, reference/**/*.md]
    sha256: 91c18e91130f26e801b94e1ec48cfd4e38b10e12215afcf7aaca504839074e1d
    format: markdown
    weight: 1
    credit: cpprefjp, by its contributors
    licence: CC BY 4.0

  - name: blogs
    url: https://github.com/kaityo256/zenn-content/archive/9bdb769bf4b106eb8512523509302efc7b97f3e3.zip
    files: articles/*.md
    sha256: 254b7fbb4ad5c798218089555ec604ae2d2280df3929017332ef6c07f7113619
    format: markdown
    weight: 1
    credit: articles by Hiroshi Watanabe
    licence: CC BY 4.0
