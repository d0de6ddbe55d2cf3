# The reranking features, beside the word traits. To add one, name it here and set it in
# features.py. Its key in config.yml, tuning and `check` follow from the name.

cdef struct FeatureValues:
    double skip_gram  # between neighbouring content words
    double skip_gram_far  # between other content words, up to four apart
    double skip_gram_adjacent  # of content words, given the two words on each side
    double skip_gram_function  # the same of the other words
    double skip_gram_adjective  # again, for an adjective and its noun, with more than a particle between
    double content_pairs  # the number of pairs of content words, up to four apart
    double adjective_pairs  # the number of adjectives with a noun before them
    double predicate_collocations  # the collocation costs of predicates and their nouns
    double collocations  # those of the other pairs
    double adverb_collocations  # again, those of an adverb with the words after it
    double characters  # the cost of the text under the character 4-grams
    double class_sequence  # what the class trigrams add to the classes' unigram costs
    double mixed_numerals  # changes between kanji and Arabic numerals
    double opening  # the first word's bigram term: a fragment may start with anything
    double closing  # what the last words change in the cost of <eos>
    double after_adverb  # the bigram and n-gram terms of a predicate that follows an adverb
    double unseen_costs  # the unigram costs of the words that the corpus does not have
    double short_few_sources  # this and the next two fade as the text grows: see SHORT_TEXT
    double short_unseen_words
    double short_length
    double lone_noun  # 1 if a common noun is all the text
    double lone_name
    double lone_affix
    double unseen_words  # words that the corpus does not have
    double names
    double addressed_names  # those with さん, 様 or another title after them
    double particles
    double kana_adverbs  # with conjunctions and helper verbs
    double digits  # words that start with one
