/** Rivers of Europe, as a model-written list. */
export const rivers: string = `
adda adige adour agout aire aisne alde allan aller allier almond alne altmuhl alun alwen amper
ancholme annan arda ardeche arga argens arlanza arno arrow arun arve aude aveyron avon ayr bandon
bann barle barrow beauly belaya berounka besos bidasoa blyth bodrog bollin bosna bourne boyne
brathay bregenz brenne brenta brett bride brora brosna bure calder camel camlad carron cary cerne
charente chelmer cherwell chet churnet clare clyde cole colne conon conwy corrib corve cothi cover
crake cree creuse crouch culm dalwhat dane danube darent dart darwen dearne deben derwent desna
deveron devon dommel doon dordogne dorn douglas douro dove dovey drava drina drome dronne duddon
dulas dulnain durance dvina earn ebble ebro eden eder eider elan elbe ellen elster elwy emme
enborne enns erewash ericht erme erne esla ettrick eure evenlode falloch farrar feale fergus
findhorn finn fleet forth fowey foyle frome fulda garonne garry genil gipping girvan glaven glomma
glyme granta greta guadiana halladale hamble havel hayle helford helmsdale herault hodder humber
idle iller inny irthing irvine irwell isar isel isere isla isonzo itchen ithon jalon jarama kama
kelvin kemi kennet kent kenwyn kinzig kolva lagan lahn lambourn laune lavant leadon leam leine
leith leven liddel liffey limmat lippe lochy loddon loire lossie loxley lugar lune lydden lyne
lynher lyon main manifold maritsa marne mayenne meden medina medway meon mersey meuse mezen mincio
minho moldova mondego monnow morava moriston moselle mourne mulde mura nadder nairn narew narva
naver neath neckar neman nene nera neretva neva nidda nith nore oder ogmore ogwen oise okement
ombrone onega orchy orne orwell otter ouse ouzel panaro pang parrett pechora peene perry piave
pinega plym regen reno rhine rhone ribble roden roding rother rye saale salza sambre sarthe sava
segre segura seine severn shannon sheaf shiel siret skerne slaney soar somme sorgue spean spey
spree stinchar stour struma suir swale tamar tamega tanaro tanat tarn tavy teign teith teme tern
teviot thame thames thurne thurso tiber ticino till tisza tone tormes torne torridge towy trent
trothy tummel turia tweed tyne ugie ulla unstrut ural vardar vecht verdon vienne vilaine vistula
vltava volga volturno vyrnwy wandle wansbeck warta waveney weaver welland wenning wensum werra
weser wharfe windrush winster witham worfe wylye wyre yarrow yarty yealm yonne ythan
`;
