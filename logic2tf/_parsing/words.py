"""Reading a word that is given in any form."""

from logic2tf._errors import Source
from logic2tf._files import tidy
from logic2tf._parsing.word_objects import read_object
from logic2tf._parsing.word_text import WordTextReader
from logic2tf._words.words import Word


class WordReader(WordTextReader):
    def read(self, given: object) -> Word:
        if isinstance(given, str):
            return self.text(Source(given if self.is_characters(given) else tidy(given), "<word>"))
        return self.validated(given if isinstance(given, Word) else read_object(given, self))
