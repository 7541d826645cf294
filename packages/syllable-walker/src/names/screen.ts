import { ALPHABETS, spellingOf } from "../corpus/alphabet.ts";

/**
 * Model-written stems of obscenities, slurs and words for disease. `_` ties a stem to a name's start
 * or end, which spares harmless names where the stem is short.
 */
const STEMS = {
  english: `_urin urinal _peni penis penus _nig_ _nige _nigi _nigo _nigu niga niger nigur nigr
    negr _neger _fag fagot fuck _fak_ cunt shit _shat _shag _piss _dick_ _dicka _dicke _dicki
    _cock_ _cocks _cum_ _anus _anos_ anus_ _arse rectum rectal vagin vajin vulv clit scrot testic
    sperm semen sex porn _pedo _rapi _rape slut _hore _horny bitch twat _wank _turd turd_ _fart
    fart_ crap _poo fecal feces _tit_ _tits _titi dildo orgasm _orgy herpe syphil gonore diarre
    vomit retard _spaz _spic_ _kike _chink _gook _coon _paki _dago_ _wop tranny_ hitler _nazi
    _natsi molest incest _enema _puke _pube _pubi smeg _boner _moron _idiot bastard imbecil
    prostitu _ebola _uteru _hemor`,
  french: `merd _pute putain encul _salop _connard _connass _cul_ _nique_ _bordel_ _bordello
    _chier_ couill branl salaud foutr _chiott`,
  iberian: `mierd _puta _puto _culo cojon cabron _jode _verga_ pendej chinga maricon caralh caraj
    bucet bocet gilipol _follar _bosta_ _foda _fode _porra_ _caga _cago _pene_ _orina _mamada
    _zorra_`,
  italian: `_cazzo_ _cazzata puttan mignott stronz _troia minchia coglion _figa_ _fica fancul
    frocio _pompin`,
  germanic: `_arsch scheis fotz _hure _fick _fok_ _foke _wichs _muschi _nutte_ schwucht _pimmel
    schlamp _kack_ _kaka _kacke _kut_ _lul_ kloot _hoer _neuk _fitta_ _kuk_ _knull _kanker`,
  slavic: `kurv _huj _hui _chuj _jeb _ebat blyad blyat pizd _suka _pidor _pidar govn _dupa _zhop
    mudak pierdol _kutas dziwk _cipa_ _pichk _kurac_ хуй хуе хуя пизд _еба _ебл бляд блят _сука
    говн жоп мудак пидор пидар`,
  others:
    "_malaka _skata _vittu_ _paska_ _fasz _siktir orosp _yarrak _pula_ μαλακα _σκατα πουτσ πουταν",
};

/** The sound of the letter at a place, which the next may change or share. */
function soundAt(text: string, at: number): string {
  const letter = text.charAt(at);
  const next = text.charAt(at + 1);
  switch (letter) {
    case "c":
      if (next === "h") return text[at - 1] === "s" ? "" : "c";
      return next === "e" || next === "i" || next === "y" ? "s" : "k";
    case "p":
      return next === "h" ? "f" : "p";
    case "h":
      return text[at - 1] === "p" ? "" : "h";
    case "q":
      return "k";
    case "x":
      return "ks";
    case "w":
      return "v";
    case "y":
      return "i";
    default:
      return letter;
  }
}

/** One spelling for letters that sound alike. A doubled n or vowel stays: Penny is not Peni. */
function bySound(name: string): string {
  const text = spellingOf(ALPHABETS.latin).fold(name);
  let spelt = "";
  let last = "";
  for (let at = 0; at < text.length; at++) {
    for (const sound of soundAt(text, at)) {
      if (sound !== last || "aeioun".includes(sound)) spelt += sound;
      last = sound;
    }
  }
  return spelt;
}

/** Most names are spelt by sound already, and this test is far cheaper than respelling them. */
const MAY_CHANGE = /[^abd-pr-vz]|ph|(.)\1/;

/** Stems that are tied to the start come apart, so that they are tried at that one place. */
function compileStems(): RegExp {
  const stems = Object.values(STEMS).join(" ").split(/\s+/).map(bySound).sort();
  const tied = stems.filter((stem) => stem.startsWith("_")).map((stem) => stem.slice(1));
  const free = stems.filter((stem) => !stem.startsWith("_"));
  return new RegExp(`^(?:${tied.join("|")})|${free.join("|")}`.replaceAll("_", "$"));
}

let pattern: RegExp | undefined;

/** Whether a name holds one of the stems, in any likely spelling and with or without accents. */
export function soundsRude(name: string): boolean {
  pattern ??= compileStems();
  return pattern.test(MAY_CHANGE.test(name) ? bySound(name) : name);
}
