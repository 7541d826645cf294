/** What the starters can spell that is in Debian's `wamerican` word list. A test keeps it whole. */
export const everydayWords: readonly string[] = `
adore alder aline alley allures alone altar anemia ardor arena arise aroma arose atone banning
barge barley bates batik belle berate betas bites brake bribe brother cabana calcine callus calmer
camera caramel carillon carry carver cerise chase cherry colder collier coral corona corrode cortex
cosine covey curate dates debar denote deride destine donate dormer douse drake duller elate elite
erase eraser erode errata fares farina farrow farther fates feline forego fuller galena garble
garland garret genera glare globe grade guano hares hastes hates heave heros hover karate kenning
kernel kites lamer laser leave level lever linemen loser lupine malaria mania manna maraca marina
marine marrow marvel menus merino minis minnow minus molder money morose mouse mutates narrow omega
opera opine order parley pasta patella pates pirate polite praline probe ravine rebates regale
renege resale retina reuse rotates rouse rubella salami saline sames saris sates saver sedates
senate serene sever silica sinus sires sites solaria sorrow spite tamale tiara torrent trade trite
trope unite uvula verbal verse volley warder wares waver weave winnow worry
`
  .trim()
  .split(/\s/);
