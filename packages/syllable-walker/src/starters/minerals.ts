/** Minerals and rocks, as a model-written list. */
export const minerals: string = `
acanthite actinolite adamite aegirine agate alabaster albite allanite almandine alunite amazonite
amber amethyst ametrine analcime anatase andalusite andesine andradite anglesite anhydrite ankerite
anorthite antigorite apatite aragonite argentite atacamite augite aurichalcite austinite autunite
aventurine axinite azurite barite basalt bauxite benitoite bentonite beryl biotite bismuth boleite
boracite borax bornite brazilianite bronzite brookite brucite calamine calaverite calcite calomel
carnallite carnelian carnotite cassiterite cavansite celadonite celestine cerussite chabazite
chalcedony chalcocite charoite chlorite chromite chrysoberyl chrysocolla chrysolite chrysoprase
cinnabar citrine cobaltite colemanite columbite cordierite corundum covellite crocoite cryolite
cuprite dacite danburite datolite demantoid descloizite diamond diaspore diopside dioptase diorite
dolerite dolomite dravite dunite eclogite elbaite emerald enargite enstatite epidote epsomite
erythrite euclase eudialyte euxenite fayalite feldspar ferberite fluorite forsterite franklinite
gabbro gadolinite gahnite galena garnet gibbsite glauconite goethite goshenite granite graphite
grossular gypsum halite hanksite heliodor helvine hematite hemimorphite hessonite heulandite
hiddenite howlite hyalite idocrase illite ilmenite ilvaite indicolite iolite jacinth jadeite
jarosite jasper kainite kaolin kernite kimberlite kunzite kyanite labradorite larimar laterite
laumontite lawsonite lazulite lazurite legrandite lepidolite leucite lignite limonite linarite
lizardite ludlamite magnesite magnetite malachite manganite marble marcasite margarite marialite
melanite melilite mellite mesolite mica microcline millerite mimetite moldavite monazite mordenite
morganite morion mullite muscovite natrolite natron nepheline nephrite neptunite nickeline norite
nosean obsidian oligoclase olivenite olivine omphacite onyx opal orpiment orthoclase painite
pargasite pectolite pegmatite pentlandite periclase peridot perlite perovskite petalite phenakite
phlogopite phonolite pollucite porphyry prasiolite prehnite proustite pumice purpurite pyrite
pyrolusite pyrope pyroxene quartz quartzite realgar rhodolite rhodonite rhyolite rosasite roselite
rubellite ruby rutile sanidine saponite sapphire sapphirine sardonyx scapolite scheelite scolecite
scoria scorodite selenite sepiolite seraphinite sericite serpentine siderite sillimanite sinhalite
sodalite sperrylite spessartine sphalerite spinel spodumene stannite staurolite steatite stellerite
stibnite stilbite sugilite syenite sylvanite sylvine tantalite tanzanite tektite tellurite tenorite
tephroite thorite thulite titanite tonalite topaz torbernite tourmaline trachyte travertine
tremolite tridymite troilite trona tsavorite turquoise ulexite unakite uraninite uvarovite
valentinite vanadinite variscite vaterite verdelite vermiculite vesuvianite vivianite wavellite
willemite witherite wolframite wollastonite wulfenite wurtzite xenotime zeolite zincite zircon
zoisite
`;
