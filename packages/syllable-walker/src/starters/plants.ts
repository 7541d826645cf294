/** Plant genera, as a model-written list. */
export const plants: string = `
abelia abutilon acacia acanthus achillea aconitum adonis agave ageratum akebia albizia alcea
alchemilla allium alnus aloe althea alyssum amaranthus amaryllis amsonia anemone angelica anthemis
aquilegia arabis aralia arbutus ardisia arenaria armeria arnica aronia artemisia arum asarum aster
astilbe astrantia aubrieta aurinia avena azalea azara ballota banksia baptisia begonia bellis
berberis bergenia betula bignonia bletilla boltonia borago boronia briza bromelia browallia
brunnera bryonia caladium calamintha calathea calendula calla calluna caltha camassia camelina
camellia campanula canna caragana cardamine carex carissa carlina carpinus castanea catalpa cedrus
celosia celtis centaurea cerastium cercis cerinthe cestrum chelone cineraria cistus clarkia
clematis cleome clethra clivia colutea cordyline coronilla correa corydalis corylus cosmos cotinus
crambe crinum crocosmia crocus cuphea cyclamen cydonia cynara cyperus cytisus dahlia dalea daphne
darmera datura davallia davidia delphinium dianella dianthus diascia dicentra dierama digitalis
dillenia diosma dodonea doronicum draba drimys drosera dryas duranta echeveria echium elodea elymus
encelia epimedium eranthis eremurus erica erigeron erinus erodium eryngium erysimum escallonia
eugenia euonymus euphorbia fagus fatsia felicia ferula festuca filipendula fragaria freesia
fremontia fumaria galanthus galega galium gardenia garrya gaura gazania genista gentiana geranium
gerbera gilia gillenia gladiolus gloriosa godetia grevillea grindelia gunnera hakea halesia
hamamelis hedera helenium helianthus heliconia helleborus hepatica hesperis hibiscus hosta hovenia
hoya hypericum iberis ilex inula iresine iris isatis itea ixia ixora jacaranda jasione jasminum
juniperus justicia kalmia kerria laburnum lamium lantana larix lathyrus laurus lavandula lavatera
lewisia liatris libertia ligularia lilium limonium linaria lindera linum liriope lobelia lobularia
lomatia lonicera lotus luculia lunaria lupinus luzula lythrum magnolia mahonia malva mandevilla
maranta matricaria medinilla melia melica melissa mentha mertensia mimosa mimulus mirabilis mitella
molinia monarda monstera morina moringa morus muscari myosotis myrica myrtus nandina narcissus
nelumbo nemesia nemophila nepeta nerine nerium nicandra nigella nolana nolina nyssa olearia ononis
ophrys orchis origanum orlaya osmanthus osmunda ostrya oxalis pandorea papaver parrotia passiflora
pentas peperomia perilla petunia phacelia phlomis phormium photinia physalis picea pieris pilea
pimelea platanus plumeria polygala portulaca potentilla primula protea prunella pulmonaria pyrola
ramonda ranunculus ravenala reseda retama rhodanthe rhodiola robinia romneya romulea rosmarinus
rubia ruellia ruscus sabal sagina salix salvia sambucus sanicula santolina saponaria satureja
scabiosa scilla sedum selinum senecio senna serenoa serissa sesleria sidalcea silene skimmia
solandra solanum soldanella solidago sophora sorbaria sorbus spirea stapelia stellaria stevia stipa
styrax syringa tagetes talinum tamarix tanacetum tecoma tellima teucrium thalia thalictrum thymus
tiarella tigridia tilia tithonia tolmiea torenia trillium tritonia trollius tulipa ulex ulmus
ursinia uvularia valeriana vanda vanilla veratrum verbascum verbena vernonia veronica viburnum
vinca viola vitex watsonia weigela wisteria zamia zelkova zenobia zinnia zostera
`;
