# The everyday recipe with all of Wikipedia and of Aozora Bunko: over 4 GB.
include: everyday
sources:
  - name: wikipedia
    kind: wikipedia
    fetch: wikimedia
    url: https://dumps.wikimedia.org/jawiki
    weight: 0.5
    credit: Japanese Wikipedia, by its contributors
    licence: CC BY-SA 4.0

  - name: aozora
    kind: aozora
    fetch: aozora
    url: https://www.aozora.gr.jp
    weight: 0.15
    credit: works from Aozora Bunko, typed and proofread by its volunteers
    licence: expired copyright
