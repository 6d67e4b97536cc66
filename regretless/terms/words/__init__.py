"""The defined words, by subject. Trusted, since they say what a name means. Importing this registers them."""

from regretless.terms.vocabulary import *
from regretless.terms.words.analysis import *
from regretless.terms.words.convexity import *
from regretless.terms.words.gradients import *
from regretless.terms.words.matrices import *
from regretless.terms.words.norms import *
from regretless.terms.words.probability import *
from regretless.terms.words.scalars import *
from regretless.terms.words.special import *
from regretless.terms.words.vectors import *
