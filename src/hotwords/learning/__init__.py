"""Finding the names, slang and phrases that the dictionary splits. See docs/keywords.md.

Importing a package named `learn` would replace the public function `hotwords.learn`.
"""
