/** Traditional star names, as a model-written list. */
export const stars: string = `
acamar achernar achird acrab acrux acubens adhafera adhara adhil agena aladfar alamak alathfar
albaldah albali albireo alchiba alcor alcyone aldebaran alderamin aldhanab aldhibah aldulfin alfirk
algebar algedi algenib algieba algiebba algol algorab alhena alioth aljanah alkaid alkalurops
alkaphrah alkarab alkes alkurhah almaaz almach almuredin alnair alnasl alnath alnilam alnitak
alniyat alphard alphecca alpheratz alpherg alrakis alrami alrescha alruba alsafi alsephina alshain
alshat alsuhail altair altais altarf alterf aludra alula alwaid alya alzirr ancha angetenar ankaa
anser antares arcturus ardra arided arkab arneb arrakis ascella asellus ashlesha asmidiske
aspidiske asterion asterope athebyne atik atlas atria auva avior azelfafage azha azmidi baham baten
beemim beid bellatrix benetnash betelgeuse bharani biham botein brachium bunda canopus capella caph
castor castula cebalrai celaeno cervantes chalawan chamukuy chara cheleb chertan copernicus coxa
cujam cursa cynosura dabih dalim deneb denebola dheneb diadem diphda dschubba dubhe duhr dziban
edasich electra elgafar elkurud elmuthalleth elnath eltanin enif erakis errai etamin fafnir fawaris
felis fomalhaut fulu fumalsamakah furud gacrux gallina garnet gemma giausar giedi gienah ginan
gomeisa gorgonea graffias grumium gudja guniibuu hadar haedus hamal haris hassaleh hatysa helvetios
heze homam hydor iklil imai intercrus izar jabbah jishui kabdhilinan kaffaljidhma kafza kajam kang
kastra kaus keid kekouan khambalia kitalpha kochab kornephoros kraz kuma kurhah larawag lesath
libertas lilii maasym maaz mahasim maia marfak marfik markab markeb marsic matar mebsuta media
megrez meissa mekbuda meleph menchib menkab menkalinan menkar menkent menkib merak merga meridiana
merope mesarthim miaplacidus mimosa minchir minelauva minkar mintaka mira mirach mirak miram mirfak
mirzam misam mizar mothallah mufrid muhlifain muliphein muphrid muscida musica nahn nair naos
nashira navi nekkar nembus nihal nodus nunki nusakan nushaba ogma okab okul paikauhale phact phad
phakt phecda pherkad pipirima pleione polaris polis pollux porrima praecipua procyon propus proxima
pulcherrima rana rasaben rasalas rasalgethi rasalhague rastaban regor regulus revati rigel rigil
rotanev ruchbah rukbat sabik saclateni sadachbia sadalachbia sadalbari sadalmelik sadalsuud
sadatoni sadira sadr saiph salib salm samaka sargas sarin sarir sceptrum scheat schedar segin
seginus sham shaula shedir sheliak sheratan shurnarkabti sirius sirrah situla skat spica sterope
sualocin subra suhail sulafat syrma tabit talitha tania tarazed tarf tayg taygeta tegmine tejat
terebellum thabit thalim theemin thuban tianguan titawin toliman tonatiuh torcular tureis tyl ukdah
unukalhai unurgunite vega veritate vindemiatrix wasat wazn wesen wezen wurren xamidimura yildun
zaban zaniah zaurak zavijah zavijava zibal zosma zubenelgenubi zubeneschamali
`;
