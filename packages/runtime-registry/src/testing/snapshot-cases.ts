/**
 * Each case is the code that makes a state, and then either a check that holds after a restore, or
 * the names that the snapshot must report, or those that only the restore can.
 */
export type Case = [setup: string, expected: string | string[] | { onRestore: string[] }];

export const PYTHON_CASES: Record<string, Case> = {
  aliases: ["a = [1]; b = a; c = {'k': a}", "a is b is c['k']"],
  "a cycle": ["loop = []; loop.append(loop)", "loop[0] is loop"],
  "odd atoms": [
    "odd = (10**400, -0.0, float('nan'), '\\ud800', ..., 1j)",
    "odd[0] == 10**400 and repr(odd[1:]) == \"(-0.0, nan, '\\\\ud800', Ellipsis, 1j)\"",
  ],
  "an underscore name": ["_mine = 3; é = 4", "_mine + é == 7"],
  docstrings: [
    "import shlex; __doc__ = shlex.__doc__ = shlex.shlex.__doc__ = 'mine'",
    "__doc__ == shlex.__doc__ == shlex.shlex.__doc__ == 'mine'",
  ],
  "a deleted name": ["gone = 1; del gone", "'gone' not in globals()"],
  "a function that reads a global": [
    "rate = 2\ndef scaled(x): return x * rate",
    "(rate := 5) and scaled(2) == 10",
  ],
  "a function that writes a global": [
    "hits = 0\ndef hit():\n  global hits; hits += 1",
    "hit() or hits == 1",
  ],
  "mutual recursion": [
    "def even(n): return n == 0 or uneven(n - 1)\ndef uneven(n): return n > 0 and even(n - 1)",
    "even(10)",
  ],
  "closures that share a cell": [
    "def pair():\n  n = 0\n  def up():\n    nonlocal n; n += 1\n  return up, lambda: n\nup, read = pair(); up()",
    "up() or read() == 2",
  ],
  "a recursive closure": [
    "def outer():\n  def fact(n): return n * fact(n - 1) if n else 1\n  return fact\nfactorial = outer()",
    "factorial(4) == 24 and factorial.__closure__[0].cell_contents is factorial",
  ],
  "a mutable default": [
    "def push(x, seen=[], *, k=2): seen.append(x); return seen\npush(1); push.note = 'n'",
    "push(2) == [1, 2] and push.note == 'n' and push.__kwdefaults__ == {'k': 2}",
  ],
  "a decorator": [
    "import functools\ndef twice(f):\n  @functools.wraps(f)\n  def inner(x): return f(f(x))\n  return inner\n@twice\ndef inc(x): return x + 1",
    "inc(0) == 2 and inc.__name__ == 'inc'",
  ],
  "a cached function": [
    "import functools\n@functools.lru_cache(maxsize=None)\ndef fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)",
    "fib(60) == 1548008755920",
  ],
  "a context manager": [
    "import contextlib\n@contextlib.contextmanager\ndef seven(): yield 7",
    "seven().__enter__() == 7",
  ],
  "a partial": [
    "import functools; add3 = functools.partial(lambda a, b: a + b, 3)",
    "add3(1) == 4",
  ],
  "a function's source": [
    "import inspect\ndef shown(): return 'marker'",
    "'marker' in inspect.getsource(shown)",
  ],
  "a function made by exec": [
    "scope = {'k': 2}; exec('def made(): return k', scope); made = scope['made']",
    "scope.update(k=3) or made() == 3",
  ],
  "the namespace itself": ["everything = globals()", "everything is globals()"],
  "a class and its instance": [
    "class Point:\n  count = 1\n  def __init__(self): self.x = 2\npoint = Point()",
    "type(point) is Point and point.x + Point.count == 3",
  ],
  "a redefined class": [
    "class Twice: v = 1\nold = Twice()\nclass Twice: v = 2",
    "old.v == 1 and not isinstance(old, Twice)",
  ],
  super: [
    "class Base:\n  def f(self): return 1\nclass Child(Base):\n  def f(self): return super().f() + 1",
    "Child().f() == 2",
  ],
  slots: [
    "class Slim:\n  __slots__ = ('a',)\nslim = Slim(); slim.a = 1",
    "slim.a == 1 and not hasattr(slim, '__dict__')",
  ],
  descriptors: [
    "import functools\nclass Props:\n  p = property(lambda self: 1)\n  s = staticmethod(lambda: 2)\n  c = classmethod(lambda cls: 3)\n  @functools.cached_property\n  def k(self): return 4",
    "(Props().p, Props.s(), Props.c(), Props().k) == (1, 2, 3, 4)",
  ],
  "a bound method": [
    "class Tally:\n  n = 0\n  def add(self): self.n += 1\ntally = Tally(); add = tally.add; items = []; append = items.append",
    "add() or append(1) or (tally.n, items) == (1, [1])",
  ],
  "a dataclass": [
    "import dataclasses as dc\n@dc.dataclass(frozen=True)\nclass Row:\n  a: int\n  b: list = dc.field(default_factory=list)\nrow = Row(1)",
    "row == Row(1) and dc.asdict(row) == {'a': 1, 'b': []} and dc.fields(Row)[0].default is dc.MISSING",
  ],
  "an enum": [
    "import enum\nclass Colour(enum.Enum):\n  RED = 1\n  BLUE = 2\nby_colour = {Colour.RED: 'r'}",
    "by_colour[Colour(1)] == 'r' and [c.name for c in Colour] == ['RED', 'BLUE']",
  ],
  flags: [
    "import enum\nclass Bits(enum.IntFlag):\n  A = 1\n  B = 2\nboth = Bits.A | Bits.B",
    "both == 3 and Bits.A in both and both is Bits(3)",
  ],
  "a named tuple": [
    "import collections, typing\nPair = collections.namedtuple('Pair', 'a b'); one = Pair(1, 2)\nclass Typed(typing.NamedTuple):\n  a: int = 5",
    "one._replace(a=3) == Pair(3, 2) and Typed().a == 5",
  ],
  "a typed dict": [
    "import typing\nclass Movie(typing.TypedDict):\n  name: str",
    "Movie(name='x') == {'name': 'x'} and 'name' in Movie.__annotations__",
  ],
  "a generic class": [
    "import typing\nT = typing.TypeVar('T')\nclass Box(typing.Generic[T]): pass",
    "Box[int].__origin__ is Box and Box.__parameters__ == (T,)",
  ],
  "an abstract class": [
    "import abc\nclass Shape(abc.ABC):\n  @abc.abstractmethod\n  def area(self): pass\nShape.register(int)",
    "Shape.__abstractmethods__ == {'area'} and isinstance(1, Shape)",
  ],
  "a metaclass": [
    "built = []\nclass Meta(type):\n  def __init__(cls, *a): built.append(cls)\nclass Made(metaclass=Meta): pass",
    "built == [Made] and type(Made) is Meta",
  ],
  "a subclass hook": [
    "plugins = []\nclass Plugin:\n  def __init_subclass__(cls): plugins.append(cls.__name__)\nclass One(Plugin): pass",
    "type('Two', (Plugin,), {}) and plugins == ['One', 'Two']",
  ],
  "an exception": [
    "class Failure(ValueError):\n  def __init__(self, a, b): super().__init__(f'{a}{b}'); self.a = a\nfailure = Failure(1, 2)",
    "str(failure) == '12' and failure.a == 1",
  ],
  "a subclass of dict": [
    "class Attrs(dict):\n  def first(self): return self['a']\nattrs = Attrs(a=1); attrs.tag = 2",
    "attrs.first() + attrs.tag == 3",
  ],
  "attributes that are passed on": [
    "class Wrapper:\n  def __init__(self): self.inner = 'abc'\n  def __getattr__(self, name): return getattr(self.inner, name)\nwrapper = Wrapper()",
    "wrapper.upper() == 'ABC'",
  ],
  "a class that counts its instances": [
    "class Counted:\n  n = 0\n  def __new__(cls): cls.n += 1; return super().__new__(cls)\ncounted = Counted()",
    "Counted.n == 1 and type(counted) is Counted",
  ],
  // IPython's own names for it, such as `_7`, are not the user's variables.
  "a library's list and the arguments": [
    "import sys; from keyword import kwlist; kwlist.append('mine'); sys.argv = ['', '-n']",
    "kwlist[-1] == 'mine' and sys.argv == ['', '-n']",
  ],
  "a redirected stream": [
    "import io, sys; sys.stderr = captured = io.StringIO(); captured.write('kept')",
    "captured.getvalue().startswith('kept') and sys.stderr is captured",
  ],
  "the time zone": [
    "import os, time; os.environ['TZ'] = 'JST-9'; time.tzset()",
    "time.tzname[0] == 'JST'",
  ],
  "objects as keys": [
    "class Key:\n  def __init__(self, v): self.v = v\n  def __hash__(self): return hash(self.v)\n  def __eq__(self, o): return self.v == o.v\nkeyed = {Key(1): 'a'}",
    "keyed[Key(1)] == 'a'",
  ],
  "a sentinel": ["UNSET = object(); holder = [UNSET]", "holder[0] is UNSET"],
  collections: [
    "import collections as co; dd = co.defaultdict(lambda: 9); dq = co.deque([1, 2], 2)",
    "dd['x'] == 9 and dq.maxlen == 2",
  ],
  "a used iterator": ["steps = iter([1, 2, 3]); next(steps)", "next(steps) == 2"],
  "a buffer of text": ["import io; text = io.StringIO('abc'); text.read(1)", "text.read() == 'bc'"],
  "a pattern and a date": [
    "import re, datetime; pattern = re.compile('a', re.I); day = datetime.date(2020, 2, 29)",
    "pattern.match('A') and day.day == 29",
  ],
  "a submodule": ["import xml.dom.minidom", "xml.dom.minidom.parseString('<a/>')"],
  "a library's own objects": [
    "from os import environ; from sys import stdout as out; import os, sys",
    "environ is os.environ and out is sys.stdout",
  ],
  "an attribute set on a module": [
    "import string; string.favourite = [1]; string.digits = '01'",
    "string.favourite == [1] and string.digits == '01'",
  ],
  "a patched library class": [
    "import fractions; fractions.Fraction.double = lambda self: self * 2",
    "fractions.Fraction(1).double() == 2",
  ],
  "a module of the workspace": [
    "import pathlib; pathlib.Path('helper.py').write_text('seen = []')\nimport importlib; importlib.invalidate_caches()\nimport helper; from helper import seen; seen.append(1)",
    "helper.seen == [1] and seen is helper.seen",
  ],
  "the environment": [
    "import os; os.environ['MINE'] = 'é'; del os.environ['PLOTLY_RENDERER']",
    "os.environ['MINE'] == 'é' and 'PLOTLY_RENDERER' not in os.environ",
  ],
  "the search path": ["import sys; sys.path.append('/nowhere')", "'/nowhere' in sys.path"],
  "decimal's precision": [
    "import decimal; decimal.getcontext().prec = 3",
    "str(decimal.Decimal(1) / 3) == '0.333'",
  ],
  "warning filters": [
    "import warnings; warnings.filterwarnings('error', 'mine')",
    "any(f[1] and f[1].pattern == 'mine' for f in warnings.filters)",
  ],
  "a closed file": [
    "with open('kept.txt', 'w') as done: done.write('kept')",
    "done.closed and done.name == 'kept.txt' and open('kept.txt').read() == 'kept'",
  ],
  "an open file": ["handle = open('open.txt', 'w')", ["handle"]],
  "a generator": [
    "numbers = (n for n in range(3)); wrapped = {'in': numbers}",
    ["numbers", "wrapped"],
  ],
  "a connection": ["import sqlite3; db = sqlite3.connect(':memory:')", ["db"]],
  "a socket": ["import socket; sock = socket.socket()", ["sock"]],
  "a lock and a thread": [
    "import threading; lock = threading.Lock(); thread = threading.Timer(1, print)",
    ["lock", "thread"],
  ],
  "a class that holds a lock": [
    "import threading\nclass Guarded: lock = threading.Lock()\nguarded = Guarded()",
    ["Guarded", "guarded"],
  ],
  "a weak reference": ["import weakref; target = {1}; weak = weakref.ref(target)", ["weak"]],
  "a temporary folder": [
    "import tempfile; folder = tempfile.TemporaryDirectory(dir='.')",
    ["folder"],
  ],
  "a view of a dict": [
    "table = {1: 2}; keys = table.keys()",
    "table.update(a=1) or len(keys) == 2",
  ],
  "a view of memory": ["window = memoryview(b'a')", ["window"]],
  "a module made by hand": ["import types; invented = types.ModuleType('invented')", ["invented"]],
  "a logger with a handler": [
    "import logging; log = logging.getLogger('mine'); log.addHandler(logging.StreamHandler(io.StringIO()))",
    "log.error('e') or log.handlers[0].stream.getvalue() == 'e\\n'",
  ],
  "deep nesting": ["deep = []\nfor _n in range(200_000): deep = [deep]", ["deep"]],
  "an object that refuses": [
    "class Stubborn:\n  def __getstate__(self): raise RuntimeError('no')\nstubborn = Stubborn()",
    ["stubborn"],
  ],
  "numbers, text and tuples that convert themselves": [
    "import collections as co, datetime, decimal\nclass Km(float):\n  def __new__(cls, m): return super().__new__(cls, m / 1000)\nclass Loud(str):\n  def __new__(cls, s): return super().__new__(cls, s + '!')\nclass Next(co.namedtuple('N', 'a')):\n  def __new__(cls, a): return super().__new__(cls, a + 1)\nclass Percent(decimal.Decimal):\n  def __new__(cls, n): return super().__new__(cls, f'0.{n}')\nclass Year(datetime.date):\n  def __new__(cls, y): return super().__new__(cls, y, 1, 1)\nconverted = Km(5000), Loud('a'), Next(1), Percent(5), Year(2020)",
    "converted == (5, 'a!', (2,), decimal.Decimal('0.5'), datetime.date(2020, 1, 1))",
  ],
  "containers that convert their items": [
    "class Cents(co.OrderedDict):\n  def __setitem__(self, k, v): super().__setitem__(k, v * 100)\nclass Doubles(list):\n  def extend(self, items): super().extend(2 * n for n in items)\nclass Words(co.Counter):\n  def __init__(self, text): super().__init__(text.split())\nclass Groups(co.defaultdict):\n  def __init__(self): super().__init__(list); self.tag = 1\ncents = Cents(a=3); doubles = Doubles(); doubles.extend([1, 2]); words = Words('a b a'); groups = Groups()",
    "(cents['a'], doubles, words['a'], groups[0], groups.tag) == (300, [2, 4], 2, [], 1)",
  ],
  "slots that convert": [
    "class Doubling:\n  __slots__ = ('a',)\n  def __setattr__(self, k, v): object.__setattr__(self, k, v * 2)\ndoubling = Doubling(); doubling.a = 1",
    "doubling.a == 2",
  ],
  "a pickle that leaves something out": [
    "class Partial:\n  def __getstate__(self): return {'a': self.a}\npartial = Partial(); partial.a = partial.b = 1; holds_partial = {'k': [partial]}",
    { onRestore: ["partial", "holds_partial"] },
  ],
  "a pickle that converts": [
    "class Length:\n  def __init__(self, m): self.km = [m / 1000]\n  def __reduce__(self): return Length, (self.km[0],)\nlength = Length(5)",
    { onRestore: ["length"] },
  ],
  "a faithful pickle": [
    "class Faithful:\n  def __getstate__(self): return dict(vars(self))\nfaithful = Faithful(); faithful.parts = [faithful, {'a', 'b', 'c'}, float('nan')]",
    "faithful.parts[0] is faithful",
  ],
  "objects in one another's sets": [
    "class Stop:\n  def __init__(self, name): self.name, self.links = name, set()\n  def __hash__(self): return hash(self.name)\nclass Halt(Stop): name = ''\nstops = [Stop('a'), Stop('b'), Halt('c'), Halt('d')]\nfor _n in range(4): stops[_n].links.add(stops[_n ^ 1])",
    "all(stops[n ^ 1] in stops[n].links for n in range(4))",
  ],
  "an object in its own frozen set": [
    "knot = Stop('k'); knot.links = frozenset([knot])",
    { onRestore: ["knot"] },
  ],
  "NaNs as keys": [
    "import math; nan = float('nan'); by_nan = {nan: 1, math.nan: 2}",
    "(by_nan[nan], by_nan[math.nan]) == (1, 2)",
  ],
  "an exception's context": [
    "try:\n  try: 1 / 0\n  finally: {}[0]\nexcept KeyError as error: caught = error.with_traceback(None)\ncaught.__context__.__traceback__ = None",
    "type(caught.__context__) is ZeroDivisionError",
  ],
  "an exception's traceback": ["try: 1 / 0\nexcept Exception as error: raised = error", ["raised"]],
  "subclasses that take other arguments than their base": [
    "class Half(fractions.Fraction):\n  def __new__(cls, n): return super().__new__(cls, n, 2)\nclass Absent(OSError):\n  def __init__(self, name): super().__init__(2, 'no', name + '!')\nhalf, absent = Half(3), Absent('a')",
    "float(half) == 1.5 and str(absent) == \"[Errno 2] no: 'a!'\"",
  ],
  "objects that share their fields": [
    "class Shared:\n  fields = {}\n  def __init__(self): self.__dict__ = self.fields\ntwins = Shared(), Shared()",
    "setattr(twins[0], 'a', 1) or twins[1].a == 1",
  ],
  "loading that has a side effect": [
    "loads = []\nclass Noisy:\n  def __setstate__(self, state): loads.append(1); vars(self).update(state)\nnoisy = Noisy(); noisy.a = 1",
    { onRestore: ["loads"] },
  ],
  "a match": ["found = re.fullmatch('a|ab', 'ab')", "found.span() == (0, 2)"],
  "a module put in by hand": [
    "sys.modules['planted'] = types.ModuleType('planted')",
    ["sys.modules['planted']"],
  ],
  "a filled cache in a module of the workspace": [
    "pathlib.Path('slow.py').write_text('import functools; size = functools.lru_cache(lambda: 1)'); importlib.invalidate_caches()\nimport slow; slow.size()",
    ["slow.size"],
  ],
  "a filled cache": ["@functools.lru_cache\ndef cached(): return 1\ncached()", ["cached"]],
  "a dispatching function": [
    "@functools.singledispatch\ndef kind(x): return 0\nkind.register(int, lambda x: 1)",
    "(kind(''), kind(1)) == (0, 1)",
  ],
  "a library's state": [
    "import importlib, os, pathlib, sys, zipfile\nwith zipfile.ZipFile('lib.zip', 'w') as _zip: _zip.writestr('lib.py', 'import collections, random, threading\\nlevel = 1\\n_items, _cache, _ini\\x74ialized, _state = [], {}, False, {\"depth\": 1}\\n_rng, _local = random.Random(), threading.local()\\nclass Options:\\n  __slots__ = (\"width\",)\\noptions = Options(); options.width = 1\\nclass Model: scale = 1\\ndef remember(item): _items.append(item)\\ndef _deeper(): _state[\"depth\"] += 1\\ndef tune(): _deeper()\\ndef seed(n): _rng.seed(n)\\ndef set_mode(mode): _local.mode = mode\\ndef work():\\n  global _ini\\x74ialized\\n  _ini\\x74ialized = True; _cache[1] = threading.Lock()\\nclass Lossy:\\n  def __getstate__(self): return {\"a\": 1, \"b\": 2}\\n')\ndel _zip; sys.path.append(f'/.{os.getcwd()}/lib.zip'); import lib\nlib.remember('a'); lib.tune(); lib.seed(5); lib.set_mode('m'); lib.work(); lib.options.width = 2\nfor _n in ['sca' + 'le']: setattr(lib.Model, _n, 3)",
    "(lib._items, lib._state['depth'], lib._local.mode, lib.options.width, lib.Model.scale, lib._cache, lib._initialized) == (['a'], 2, 'm', 2, 3, {}, False) and lib._rng.random() == 0.6229016948897019",
  ],
  "a library's pickle that leaves something out": [
    "lossy = lib.Lossy(); lossy.a, lossy.b, lossy.c = 1, 2, 3",
    { onRestore: ["lossy"] },
  ],
  "a wrapped library function": [
    "import colorsys; plain = colorsys.rgb_to_hsv\ncolorsys.rgb_to_hsv = functools.wraps(plain)(lambda *a: [plain(*a)])",
    "colorsys.rgb_to_hsv(0, 0, 0) == [plain(0, 0, 0)]",
  ],
  "registered converters and hooks": [
    "import builtins, copyreg, mimetypes, numbers as abstract\ncopyreg.pickle(range, lambda r: (str, ('r',))); mimetypes.add_type('a/b', '.mine'); abstract.Number.register(Key); builtins.mine = 1",
    "range in copyreg.dispatch_table and mimetypes.guess_type('f.mine')[0] == 'a/b' and issubclass(Key, abstract.Number) and mine",
  ],
  "the process's settings": [
    "import csv, gc, locale, signal, socket\nos.umask(0o27); csv.field_size_limit(5); gc.set_threshold(900); locale.setlocale(locale.LC_COLLATE, 'C'); socket.setdefaulttimeout(3); signal.signal(signal.SIGUSR1, lambda *_: 1)",
    "(os.umask(0o27), csv.field_size_limit(), gc.get_threshold()[0], locale.setlocale(locale.LC_COLLATE), socket.getdefaulttimeout(), signal.getsignal(signal.SIGUSR1)()) == (0o27, 5, 900, 'C', 3, 1)",
  ],
  "a setting in compiled code": [
    "csv.register_dialect('piped', delimiter='|')",
    ["csv.register_dialect()"],
  ],
  "deeper state in a module of the workspace": [
    "pathlib.Path('deeper.py').write_text('class A: seen = []\\ndef f(x, acc=[]): acc.append(x); return acc\\nsteps = iter([1, 2])'); importlib.invalidate_caches()\nimport deeper; deeper.A.seen.append(1); deeper.f(1); next(deeper.steps)",
    "(deeper.A.seen, deeper.f(2), next(deeper.steps)) == ([1], [1, 2], 2)",
  ],
  "a module whose file has changed": [
    "pathlib.Path('edited.py').write_text('def f(): return 1'); importlib.invalidate_caches()\nimport edited as _; pathlib.Path('edited.py').write_text('def f(): return 22'); del _",
    { onRestore: ["edited"] },
  ],
  "work that is still running": [
    "import asyncio, time\nthreading.Thread(target=time.sleep, args=(600,), name='mine', daemon=True).start(); asyncio.create_task(asyncio.sleep(600), name='mine');",
    ["Thread mine", "task mine"],
  ],
  "the working directory": [
    "import os; os.mkdir('sub'); os.rename('kept.txt', 'sub/kept.txt'); os.chdir('sub')",
    "os.getcwd().endswith('sub')",
  ],
};

export const SCIENTIFIC_CASES: Record<string, Case> = {
  "numpy's views": [
    "import numpy as np; grid = np.arange(20000.).reshape(100, 200); part = grid[5:1:-1, ::2]; flipped = grid.T",
    "grid.fill(7) or (part == 7).all() and flipped[3, 2] == 7 and part.shape == (4, 100)",
  ],
  "views of a dropped array": [
    "_t = np.zeros(9); left, right = _t[:5], _t[4:]; del _t",
    "left.fill(1) or right.tolist() == [1, 0, 0, 0, 0]",
  ],
  "orders of axes": [
    "fortran = np.asfortranarray(np.arange(6).reshape(2, 3)); mixed = np.arange(24).reshape(2, 3, 4).transpose(1, 0, 2) + 0",
    "fortran.flags.f_contiguous and fortran[1, 0] == 3 and mixed[2, 1, 3] == 23",
  ],
  "read-only and empty arrays": [
    "fixed = np.ones(3); fixed.flags.writeable = False; wide = np.broadcast_to(fixed, (2, 3)); none = np.empty((0, 2)); scalar = np.array(5)",
    "not fixed.flags.writeable and wide.sum() == 6 and none.shape == (0, 2) and scalar == 5",
  ],
  "dates and records": [
    "days = np.arange('2020-01', '2020-03', dtype='M8[D]'); later = days[30:]; records = np.zeros(3, 'i4,f8'); field = records['f1']",
    "field.fill(2) or records[0][1] == 2 and str(later[0]) == '2020-01-31'",
  ],
  "an array of objects": [
    "inner = []; boxes = np.empty(3, object); boxes[1] = inner; tail = boxes[1:]",
    "tail[0] is inner and (tail.fill(0) or boxes[2] == 0)",
  ],
  "a masked array": [
    "raw = np.arange(3.); masked = np.ma.array(raw, mask=[0, 1, 0])",
    "raw.fill(2) or masked.sum() == 4",
  ],
  "an array over a bytearray": [
    "octets = bytearray(4); over = np.frombuffer(octets, 'u1')",
    "over.fill(1) or octets[0] == 1",
  ],
  "an array in a module of the workspace": [
    "pathlib.Path('tables.py').write_text('import numpy; grid = numpy.zeros(2)'); importlib.invalidate_caches()\nimport tables; tables.grid[0] = 5",
    "tables.grid[0] == 5",
  ],
  "a mapped array": ["mapped = np.memmap('m.bin', 'u1', 'w+', shape=4)", ["mapped"]],
  "numpy's generators": [
    "import copy; rng = np.random.default_rng(); rng2 = copy.deepcopy(rng); legacy = np.random.RandomState(); legacy.set_state(np.random.get_state())",
    "rng.random() == rng2.random() and np.random.rand() == legacy.rand()",
  ],
  // A write shows through the other frames before pandas 3, and not since, so new ones are the measure.
  "frames that share data": [
    "import pandas as pd\ndef related(): df = pd.DataFrame({'a': [1., 2.], 's': ['x', 'y']}); return df, df[:], df['a'], df.set_index('a')\ndf, shallow, column, indexed = related()",
    "(write := lambda df, shallow, column, indexed: df.iloc.__setitem__((0, 0), 9) or df.iloc.__setitem__((0, 1), 'z') or (df.a[0], shallow.a[0], column[0], indexed.index[0], shallow.s[0]))(df, shallow, column, indexed) == write(*related())",
  ],
  "a frame of many types": [
    "def mix(): return pd.DataFrame({'c': pd.Categorical(['a', 'b'] * 9000), 't': pd.date_range('2020', periods=18000, tz='UTC'), 'n': pd.array([1, None] * 9000), 's': ['é', None] * 9000}).set_index(['c', 't'])\nmany = mix(); grouped = many.groupby('c')",
    "many.equals(mix()) and grouped.n.sum()['a'] == 9000",
  ],
  "library options": [
    "import matplotlib as mpl; pd.set_option('display.max_rows', 7); np.set_printoptions(precision=2); mpl.rcParams['lines.linewidth'] = 9",
    "(pd.options.display.max_rows, np.get_printoptions()['precision'], mpl.rcParams['lines.linewidth']) == (7, 2, 9)",
  ],
  "a figure": [
    "import matplotlib.pyplot as plt; fig, ax = plt.subplots(); ax.plot([1, 2])",
    "ax.figure is fig and ax.lines[0].get_ydata()[1] == 2 and not plt.get_fignums()",
  ],
  "fitted models": [
    "from sklearn import base, ensemble, pipeline\nclass Halve(base.BaseEstimator, base.TransformerMixin):\n  def fit(self, X, y): return self\n  def transform(self, X): return X / 2\nX = rng2.random((20, 2)); rng.random((20, 2))\nmodel = pipeline.make_pipeline(Halve(), ensemble.RandomForestRegressor(3, random_state=0)).fit(X, X[:, 0]); predicted = model.predict(X)",
    "(model.predict(X) == predicted).all()",
  ],
  "a sparse matrix": [
    "import scipy.sparse; sparse = scipy.sparse.eye(3).tocsr()",
    "sparse.sum() == 3",
  ],
  "missing values in a column": [
    "gaps = pd.Series(['a', np.nan] * 9000, dtype=object)",
    "gaps[1] is np.nan",
  ],
  "an attribute of a frame": [
    "noted = pd.DataFrame({'a': [1]}); noted.note = 'n'",
    { onRestore: ["noted"] },
  ],
  "memory that numpy cannot trace": [
    "import array; lender = array.array('d', [1]); borrower = np.frombuffer(lender); texts = np.array(['a', 'b'], 'T'); text_view = texts[1:]",
    ["borrower", "text_view"],
  ],
  "an accessor and progress bars": [
    "@pd.api.extensions.register_series_accessor('mine')\nclass Mine:\n  def __init__(self, series): self.n = len(series)\nfrom tqdm import tqdm; tqdm.pandas(disable=True)",
    "gaps.mine.n == 18000 and gaps[:1].progress_apply(len)[0] == 1",
  ],
  "a precision and a number made under it": [
    "import mpmath; mpmath.mp.dps = 30; third = mpmath.mpf(1) / 3",
    "str(third) == '0.' + '3' * 30",
  ],
  "a theme and a colour map": [
    "import seaborn; seaborn.set_color_codes('dark'); blue = mpl.colors.to_rgb('b'); mpl.colormaps.register(mpl.colors.ListedColormap(['r'], name='mine'))",
    "mpl.colors.to_rgb('b') == blue != (0, 0, 1) and mpl.colormaps['mine'].N == 1",
  ],
  "a subclass of numpy's number": [
    "class Kilo(np.float64):\n  def __new__(cls, n): return super().__new__(cls, n / 1000)\nkilo = Kilo(5000)",
    "type(kilo) is Kilo and kilo == 5",
  ],
  "a class that configures, and its markers": [
    "import joblib; joblib.parallel_config(backend='threading'); np.seterr(under='warn')",
    "'Threading' in repr(joblib.Parallel(2)._backend) and np.geterr()['under'] == 'warn'",
  ],
  "a library's own kind of set": [
    "import sympy; unknown = sympy.Function('f')(sympy.Symbol('u')); sympy.assumptions.global_assumptions.add(sympy.Q.positive(unknown))",
    "sympy.ask(sympy.Q.positive(unknown))",
  ],
  "a constructor that converts private data": [
    "import plotly.graph_objects as go; chart = go.Figure(go.Bar(x=np.arange(2)))",
    { onRestore: ["chart"] },
  ],
  "a callback that a library's pickle drops": [
    "import traitlets\nwatcher = traitlets.config.Configurable(); watcher.observe(lambda change: 1)",
    { onRestore: ["watcher"] },
  ],
  "compiled settings with a getter": [
    "import scipy.special; scipy.special.seterr(singular='warn')",
    "scipy.special.geterr()['singular'] == 'warn'",
  ],
};

export const IPYTHON_CASES: Record<string, Case> = {
  "a figure still draws": [
    "forms = lambda value: get_ipython().display_formatter.format(value)[0]",
    "'image/png' in forms(fig)",
  ],
  "sympy's printing": [
    "import sympy; sympy.init_printing(use_latex='mathjax')",
    "'text/latex' in forms([sympy.Symbol('x')])",
  ],
  "magics' settings": [
    "%precision 2\n%alias hi echo\n%load_ext autoreload",
    "get_ipython().display_formatter.formatters['text/plain'].float_format == '%.2f' and get_ipython().find_magic('aimport') and get_ipython().find_magic('hi')",
  ],
  "the shell itself": [
    "shell = get_ipython(); copied = eval('lambda: 1', {'get_ipython': get_ipython})",
    "shell is get_ipython() is copied.__globals__['get_ipython']()",
  ],
  "a future import": [
    "from __future__ import annotations",
    "get_ipython().compile.flags & annotations.compiler_flag",
  ],
  "what a library made of its surroundings at import": [
    "columns = pd.options.display.max_columns",
    "pd.options.display.max_columns == columns == 20",
  ],
  "matplotlib's defaults": [
    "mpl.rcParamsDefault['font.size'] = 3; mpl.rcParamsOrig['lines.linewidth'] = 9",
    "(mpl.rcParamsDefault['font.size'], mpl.rcParamsOrig['lines.linewidth']) == (3, 9)",
  ],
  "earlier inputs and results": ["40 + 2", "_ == 42 == Out[In.index('40 + 2')]"],
};

/** Set up last, since an import may draw a number, as rich's does. */
export const RANDOM_CASE: Record<string, Case> = {
  "the random module": [
    "import random; from random import random as draw; random.seed(5); drawn = draw()",
    "(draw(), random.random()) == (0.7417869892607294, 0.7951935655656966)",
  ],
};

export const R_CASES: Record<string, Case> = {
  "odd values": [
    "odd <- list(NULL, NA_character_, -Inf, 'é', 1i); nothing <- NULL; `a b` <- 1; .dot <- 2",
    "identical(odd, list(NULL, NA_character_, -Inf, 'é', 1i)) && is.null(nothing) && `a b` + .dot == 3",
  ],
  "aliased environments": [
    "e1 <- new.env(); e2 <- e1; big <- list(e1, numeric(1e5))",
    "{ e1$x <- 1; e2$x == 1 && big[[1]]$x == 1 }",
  ],
  "closures that share a frame": [
    "make <- function() { n <- 0; list(function() n <<- n + 1, function() n) }; both <- make(); up <- both[[1]]; up()",
    "{ up(); both[[2]]() == 2 }",
  ],
  "a function that reads a global": [
    "rate <- 2; scaled <- function(x) x * rate",
    "{ rate <- 5; scaled(2) == 10 }",
  ],
  "a large frame": [
    "frame <- data.frame(a = seq_len(1e5) / 2, f = factor(c('x', 'y')), d = as.Date('2020-01-01'))",
    "frame$a[1e5] == 5e4 && levels(frame$f)[2] == 'y' && inherits(frame$d, 'Date')",
  ],
  "an S3 method": [
    "format.money <- function(x, ...) 'cash'; price <- structure(1, class = 'money')",
    "format(price) == 'cash'",
  ],
  "an S4 class": [
    "setClass('P', representation(x = 'numeric')); setGeneric('size', function(o) standardGeneric('size')); setMethod('size', 'P', function(o) o@x); setMethod('length', 'P', function(x) 9L); p <- new('P', x = 2)",
    "size(p) == 2 && size(new('P', x = 3)) == 3 && length(p) == 9",
  ],
  "a reference class": [
    "Acc <- setRefClass('Acc', fields = list(n = 'numeric'), methods = list(add = function() n <<- n + 1)); acc <- Acc$new(n = 1); same <- acc",
    "{ acc$add(); same$n == 2 && Acc$new(n = 5)$n == 5 }",
  ],
  "an R6 object": [
    "Stack <- R6::R6Class(public = list(n = 0, push = function() self$n <- self$n + 1)); stack <- Stack$new()",
    "{ stack$push(); stack$n == 1 }",
  ],
  "a fitted model": [
    "fit <- glm(am ~ poly(wt, 2), binomial, mtcars); predicted <- predict(fit, mtcars)",
    "identical(predict(fit, mtcars), predicted)",
  ],
  "a formula and a call": [
    "form <- y ~ x; quoted <- quote(stop('no')); symbol <- as.name('zz')",
    "identical(environment(form), globalenv()) && is.call(quoted) && is.name(symbol)",
  ],
  "an attached package": [
    "suppressMessages(library(dplyr)); grouped <- group_by(mtcars, cyl)",
    "nrow(summarise(grouped, n())) == 3 && identical(filter, dplyr::filter)",
  ],
  "a ggplot and its theme": [
    "drawn <- ggplot2::ggplot(mtcars, ggplot2::aes(wt, mpg)) + ggplot2::geom_point(); ggplot2::theme_set(ggplot2::theme_bw(20))",
    "nrow(ggplot2::layer_data(drawn)) == 32 && ggplot2::theme_get()$text$size == 20",
  ],
  options: [
    "options(digits = 3, mine = list(1))",
    "format(pi) == '3.14' && identical(getOption('mine'), list(1))",
  ],
  "the environment": ["Sys.setenv(MINE = 'é')", "Sys.getenv('MINE') == 'é'"],
  "the working directory": ["dir.create('sub'); setwd('sub')", "basename(getwd()) == 'sub'"],
  "the sort order": ["Sys.setlocale('LC_COLLATE', 'C')", "Sys.getlocale('LC_COLLATE') == 'C'"],
  "a locked binding": [
    "constant <- 1; lockBinding('constant', globalenv())",
    "bindingIsLocked('constant', globalenv())",
  ],
  "an active binding": [
    "reads <- 0; makeActiveBinding('ticker', function() reads <<- reads + 1, globalenv())",
    "ticker == 1 && ticker == 2",
  ],
  "a masked base function": ["serialize <- get <- function(...) 'mine'", "get() == 'mine'"],
  "a connection": ["con <- file('log.txt', 'w'); nested <- list(list(con))", ["con", "nested"]],
  "a pointer in a closure": [
    "doc <- xml2::read_xml('<a/>'); reader <- local({ held <- doc; function() held })",
    ["doc", "reader"],
  ],
  "a promise": [
    "forced <- 0; delayedAssign('lazy', forced <<- forced + 1)",
    "forced == 0 && lazy == 1",
  ],
  "data.tables and their aliases": [
    "library(data.table, include.only = c('data.table', 'setDTthreads')); dt <- data.table(x = 1); alias <- dt; tables <- list(dt, data.table(x = runif(1e4))); grow <- function(t) t[, y := 1]",
    "{ grow(dt); grow(tables[[2]]); ncol(alias) + ncol(tables[[1]]) + ncol(tables[[2]]) == 6 }",
  ],
  "a package attached in part": [
    "library(tools, exclude = 'toTitleCase')",
    "exists('file_ext') && !exists('toTitleCase') && !exists('fread')",
  ],
  "a compiled setting with a getter": [
    "setDTthreads(2)",
    "data.table::getDTthreads() == min(2, parallel::detectCores())",
  ],
  "registered methods and hooks": [
    "registerS3method('toString', 'mine', function(x, ...) 'm'); setHook('mine', identity)",
    "toString(structure(1, class = 'mine')) == 'm' && length(getHook('mine')) == 1",
  ],
  "a method that a package registers for a cell": [
    "Tag <- S7::new_class('Tag'); S7::`method<-`(toString, Tag, function(x, ...) 'tag'); tag <- Tag()",
    "toString(tag) == 'tag'",
  ],
  "a data.table in another": [
    "outer <- data.table(part = list(data.table(x = 1)))",
    "{ grow(outer$part[[1]]); grow(outer); ncol(outer) + ncol(outer$part[[1]]) == 4 }",
  ],
  "a data.table in a slot": [
    "setClass('Holder', representation(t = 'data.table')); holder <- new('Holder', t = data.table(x = 1))",
    "{ grow(holder@t); ncol(holder@t) == 2 }",
  ],
  "a package far down the search path": [
    "library(splines, pos = length(search()) - 1)",
    "rev(search())[3] == 'package:splines'",
  ],
  "an autoload": ["autoload('mle', 'stats4')", ["autoload(mle)"]],
  "a patched namespace": [
    "assignInNamespace('comma', function(x) 'mine', 'scales')",
    "scales::comma(1) == 'mine'",
  ],
  "packages' own state": [
    "knitr::opts_chunk$set(echo = FALSE); ggplot2::update_geom_defaults('line', list(linewidth = 9))",
    "!knitr::opts_chunk$get('echo') && ggplot2::GeomLine$default_aes$linewidth == 9",
  ],
  "a package's environment": ["inner <- rlang:::the", ["inner"]],
  "the palette and the file mask": [
    "palette(c('red', 'blue')); Sys.umask('027')",
    "length(palette()) == 2 && format(Sys.umask()) == '27'",
  ],
  "the last plot": ["print(drawn)", "nrow(ggplot2::last_plot()$data) == 32"],
  "the compiler's level": ["compiler::enableJIT(1)", "compiler::enableJIT(-1) == 1"],
  "a task callback": [
    "addTaskCallback(function(...) TRUE, name = 'mine')",
    ["addTaskCallback(mine)"],
  ],
  "an open device": ["pdf('open.pdf')", ["pdf()"]],
  "an attached frame": ["attach(women)", ["attach(women)"]],
  "the random seed": [
    "RNGkind('Wichmann-Hill'); set.seed(1); coming <- runif(1); set.seed(1)",
    "runif(1) == coming",
  ],
  "the last value": ["6 * 7", ".Last.value == 42"],
};
