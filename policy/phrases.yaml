# The bot's own phrases. A book replaces any of them under `phrases`, with the same slots.
# They are built so that a book's words need no second form. In Polish an act and a record's name are in the
# nominative. In Spanish and French an event or a claim is in the indicative, and a record's name has no article.

# Answers
act_on_record:
  en: "{act} for {record}"
  pl: "{act} ({record})"
  es: "{act} para su {record}"
  fr: "{act} pour votre {record}"
act_on_item:
  en: "{act} for {item} on {record}"
  pl: "{act} ({item}, {record})"
  es: "{act} para {item}, de su {record}"
  fr: "{act} pour {item}, sur votre {record}"
owed:
  en: You can have {act}{condition}.
  pl: Przysługuje Ci {act}{condition}.
  es: Le corresponde {act}{condition}.
  fr: Vous pouvez obtenir {act}{condition}.
owed_until:
  en: "{until}, you can have {act}{condition}."
  pl: "{until} przysługuje Ci {act}{condition}."
  es: "{until}, le corresponde {act}{condition}."
  fr: "{until}, vous pouvez obtenir {act}{condition}."
refused_for_now:
  en: As things stand you cannot have {act}.
  pl: W tej chwili nie przysługuje Ci {act}.
  es: Por ahora no le corresponde {act}.
  fr: En l'état, vous ne pouvez pas obtenir {act}.
then_not:
  en: After that you cannot.
  pl: Później już nie.
  es: Después ya no.
  fr: Ensuite, ce ne sera plus possible.
holds_until:
  en: That holds {until}.
  pl: Obowiązuje to {until}.
  es: Eso es válido {until}.
  fr: Cela vaut {until}.
then_depends:
  en: After that, it depends.
  pl: Później to zależy.
  es: Después, depende.
  fr: Ensuite, cela dépend.
owed_changes:
  en: You can have {act}{condition}, but the terms change {when}.
  pl: Przysługuje Ci {act}{condition}, ale warunki zmienią się {when}.
  es: Le corresponde {act}{condition}, pero las condiciones cambian {when}.
  fr: Vous pouvez obtenir {act}{condition}, mais les conditions changent {when}.
terms_change:
  en: The terms change {when}.
  pl: Warunki zmienią się {when}.
  es: Las condiciones cambian {when}.
  fr: Les conditions changent {when}.
refused:
  en: I am sorry, you cannot have {act}.
  pl: Przykro mi, nie przysługuje Ci {act}.
  es: Lo siento, no le corresponde {act}.
  fr: Je regrette, vous ne pouvez pas obtenir {act}.
refused_changes:
  en: As things stand you cannot have {act}, but that changes {when}.
  pl: W tej chwili nie przysługuje Ci {act}, ale to się zmieni {when}.
  es: Por ahora no le corresponde {act}, pero eso cambia {when}.
  fr: En l'état, vous ne pouvez pas obtenir {act}, mais cela change {when}.
open_changes:
  en: As things stand I cannot tell whether you can have {act}, but that changes {when}.
  pl: W tej chwili nie umiem powiedzieć, czy przysługuje Ci {act}, ale to się zmieni {when}.
  es: Por ahora no puedo decir si le corresponde {act}, pero eso cambia {when}.
  fr: En l'état, je ne peux pas dire si vous pouvez obtenir {act}, mais cela change {when}.
instead:
  en: "{act} instead"
  pl: w zamian {act}
  es: "{act} en su lugar"
  fr: "{act} à la place"
as_well:
  en: "{act} as well"
  pl: także {act}
  es: también {act}
  fr: également {act}
or_else:
  en: "{act} in its place (one or the other)"
  pl: do wyboru zamiast tego {act}
  es: "{act} como alternativa (una cosa o la otra)"
  fr: "{act} à la place (l'un ou l'autre)"
told:
  en: "For {record}:"
  pl: "{record}:"
  es: "Sobre su {record}:"
  fr: "Pour votre {record} :"
for_items: {en: "For {items}:", pl: "{items}:", es: "Para {items}:", fr: "Pour {items} :"}
record_shows:
  en: Our records show that {events}.
  pl: Według naszych danych {events}.
  es: Según nuestros datos, {events}.
  fr: D'après nos données, {events}.
already_granted:
  en: This has been granted already, or something else in its place.
  pl: To zostało już przyznane albo przyznano coś w zamian.
  es: Esto ya se ha concedido, o se concedió otra cosa en su lugar.
  fr: Cela a déjà été accordé, ou autre chose l'a été à la place.
as_of_day:
  en: That is the amount as of {day}.
  pl: To kwota według stanu na {day}.
  es: Es el importe a {day}.
  fr: C'est le montant au {day}.
not_covered:
  en: No written policy that I have covers that, so I cannot say yes or no.
  pl: Żadna z zasad, które znam, tego nie opisuje, więc nie mogę odpowiedzieć ani tak, ani nie.
  es: Ninguna de las normas escritas que tengo trata ese caso, así que no puedo decirle que sí ni que no.
  fr: Aucune des règles écrites dont je dispose ne prévoit ce cas. Je ne peux donc répondre ni oui ni non.
article:
  en: 'From our help centre, "{title}":'
  pl: "Z naszego centrum pomocy, „{title}”:"
  es: "De nuestro centro de ayuda, «{title}»:"
  fr: "Extrait de notre centre d'aide, « {title} » :"
article_goes_on:
  en: "There is more in the article: {link}"
  pl: "Dalszy ciąg jest w artykule: {link}"
  es: "El artículo continúa aquí: {link}"
  fr: "La suite est dans l'article : {link}"
article_is_cut:
  en: There is more in the article. For the rest, you can ask for a person.
  pl: To nie jest cały artykuł. O resztę możesz zapytać konsultanta.
  es: El artículo continúa. Para el resto, puede pedir hablar con un agente.
  fr: L'article ne s'arrête pas là. Pour la suite, vous pouvez demander un conseiller.
which_article:
  en: I am not sure what answers that. Is it one of these?
  pl: Nie mam pewności, co odpowiada na to pytanie. Czy chodzi o jeden z tych tematów?
  es: No sé con certeza qué responde a eso. ¿Es alguno de estos temas?
  fr: Je ne sais pas avec certitude ce qui répond à cela. Est-ce l'un de ces sujets ?
related_articles:
  en: If that is not what you meant, one of these may be.
  pl: Jeśli nie o to chodziło, może pomoże jeden z tych tematów.
  es: Si no se refería a eso, quizá le sirva uno de estos temas.
  fr: Si ce n'est pas ce que vous cherchiez, l'un de ces sujets peut convenir.
may_be_in_articles:
  en: "One of these articles may answer that:"
  pl: "Odpowiedź może być w jednym z tych artykułów:"
  es: "Puede que lo responda uno de estos artículos:"
  fr: "L'un de ces articles y répond peut-être :"
only_the_article:
  en: I know only what the article says.
  pl: Wiem tylko to, co jest w artykule.
  es: Solo sé lo que dice el artículo.
  fr: Je ne sais que ce que dit l'article.
rest_not_covered:
  en: The written policy does not cover the rest of what you asked.
  pl: Spisane zasady nie obejmują pozostałej części Twojego pytania.
  es: Las normas escritas no tratan el resto de su pregunta.
  fr: Les règles écrites ne couvrent pas le reste de votre demande.
needs_agent:
  en: I cannot tell from the written policy and our records whether you can have {act}.
  pl: Na podstawie zasad i naszych danych nie umiem rozstrzygnąć, czy przysługuje Ci {act}.
  es: Con las normas escritas y nuestros datos no puedo saber si le corresponde {act}.
  fr: Les règles écrites et nos données ne me permettent pas de dire si vous pouvez obtenir {act}.
cannot_tell:
  en: I cannot answer that from our records.
  pl: Na podstawie naszych danych nie umiem na to odpowiedzieć.
  es: No puedo responder a eso con nuestros datos.
  fr: Nos données ne me permettent pas de répondre.

# The same answers, for an act that has a verb
verb_on_record:
  en: "{act} ({record})"
  pl: "{act} ({record})"
  es: "{act} ({record})"
  fr: "{act} ({record})"
owed_verb:
  en: You can {act}{condition}.
  pl: Możesz {act}{condition}.
  es: Puede {act}{condition}.
  fr: Vous pouvez {act}{condition}.
owed_until_verb:
  en: "{until}, you can {act}{condition}."
  pl: "{until} możesz {act}{condition}."
  es: "{until}, puede {act}{condition}."
  fr: "{until}, vous pouvez {act}{condition}."
owed_changes_verb:
  en: You can {act}{condition}, but the terms change {when}.
  pl: Możesz {act}{condition}, ale warunki zmienią się {when}.
  es: Puede {act}{condition}, pero las condiciones cambian {when}.
  fr: Vous pouvez {act}{condition}, mais les conditions changent {when}.
refused_verb:
  en: I am sorry, you cannot {act}.
  pl: Przykro mi, nie możesz {act}.
  es: Lo siento, no puede {act}.
  fr: Je regrette, vous ne pouvez pas {act}.
refused_for_now_verb:
  en: As things stand you cannot {act}.
  pl: W tej chwili nie możesz {act}.
  es: Por ahora no puede {act}.
  fr: En l'état, vous ne pouvez pas {act}.
refused_changes_verb:
  en: As things stand you cannot {act}, but that changes {when}.
  pl: W tej chwili nie możesz {act}, ale to się zmieni {when}.
  es: Por ahora no puede {act}, pero eso cambia {when}.
  fr: En l'état, vous ne pouvez pas {act}, mais cela change {when}.
open_changes_verb:
  en: As things stand I cannot tell whether you can {act}, but that changes {when}.
  pl: W tej chwili nie umiem powiedzieć, czy możesz {act}, ale to się zmieni {when}.
  es: Por ahora no sé decirle si puede {act}, pero eso cambia {when}.
  fr: En l'état, je ne peux pas dire si vous pouvez {act}, mais cela change {when}.
needs_agent_verb:
  en: I cannot tell from the written policy and our records whether you can {act}.
  pl: Na podstawie zasad i naszych danych nie umiem rozstrzygnąć, czy możesz {act}.
  es: Con las normas escritas y nuestros datos no sé decirle si puede {act}.
  fr: Les règles écrites et nos données ne me permettent pas de dire si vous pouvez {act}.
side_refused_verb:
  en: You cannot {act}.
  pl: Nie możesz {act}.
  es: No puede {act}.
  fr: Vous ne pouvez pas {act}.

# The sides of an answer
now: {en: now, pl: teraz, es: ahora, fr: maintenant}
if_event: {en: "if {event}", pl: "jeśli {event}", es: "si {event}", fr: "si {event}"}
until_event:
  en: until {event}
  pl: dopóki nie {event}
  es: hasta el momento en que {event}
  fr: jusqu'au moment où {event}
after_time: {en: "after {time}", pl: "po {time}", es: "después del {time}", fr: "après le {time}"}
until_time: {en: "until {time}", pl: "do {time}", es: "hasta el {time}", fr: "jusqu'au {time}"}
until_either:
  en: "{until}, whichever comes first"
  pl: "{until}, zależnie od tego, co nastąpi wcześniej"
  es: "{until}, lo que ocurra primero"
  fr: "{until}, selon ce qui arrive en premier"
until_day:
  en: until the end of {day}
  pl: do końca dnia {day}
  es: hasta el {day} inclusive
  fr: jusqu'au {day} inclus
on_time: {en: "on {time}", pl: "w dniu {time}", es: "el {time}", fr: "le {time}"}
you_ask: {en: "you ask {when}", pl: "poprosisz {when}", es: "lo pide {when}", fr: "vous le demandez {when}"}
and_then:
  en: "{first} and then {second}"
  pl: "{first}, a potem {second}"
  es: "{first} y luego {second}"
  fr: "{first}, puis {second}"
side_refused:
  en: You cannot have {act}.
  pl: Nie przysługuje Ci {act}.
  es: No le corresponde {act}.
  fr: Vous ne pouvez pas obtenir {act}.
side_same:
  en: The answer is the same.
  pl: Odpowiedź jest taka sama.
  es: La respuesta es la misma.
  fr: La réponse est la même.
same_when:
  en: The same holds {when}.
  pl: Tak samo będzie {when}.
  es: Lo mismo vale {when}.
  fr: Il en va de même {when}.
side_ask:
  en: "It depends on your answer to this: {question}"
  pl: "Zależy to od odpowiedzi na pytanie: {question}"
  es: "Depende de su respuesta a esta pregunta: {question}"
  fr: "Cela dépend de votre réponse à cette question : {question}"
side_agent:
  en: An agent would have to decide.
  pl: Decyzję musiałby podjąć konsultant.
  es: Tendría que decidirlo un agente.
  fr: Un conseiller devrait en décider.
side_not_covered:
  en: The written policy does not say.
  pl: Spisane zasady tego nie określają.
  es: Las normas escritas no lo dicen.
  fr: Les règles écrites ne le précisent pas.

# What the customer said
condition: {en: ", provided that {claims}", pl: ", o ile {claims}", es: ", si {claims}", fr: ", si {claims}"}
only_if:
  en: That holds provided that {claims}.
  pl: Obowiązuje to, o ile {claims}.
  es: Eso vale si {claims}.
  fr: Cela vaut si {claims}.
answer_is:
  en: the answer to "{question}" is {answer}
  pl: odpowiedź na pytanie „{question}” brzmi {answer}
  es: la respuesta a «{question}» es {answer}
  fr: la réponse à « {question} » est {answer}
going_by:
  en: I understood that {answers}.
  pl: Rozumiem, że {answers}.
  es: He entendido que {answers}.
  fr: Si j'ai bien compris, {answers}.
"yes": {en: "yes", pl: tak, es: sí, fr: oui}
"no": {en: "no", pl: nie, es: "no", fr: non}

# Questions
ask_reference:
  en: I can check that. What is your {record} reference?
  pl: Sprawdzę to. Jaki numer ma {record}?
  es: Puedo comprobarlo. ¿Cuál es la referencia de su {record}?
  fr: Je peux vérifier. Quelle est la référence de votre {record} ?
not_a_reference:
  en: I do not see a reference in that. Please check your {record} reference and send it again, or ask for a person.
  pl: Nie widzę tu numeru. Sprawdź, jaki numer ma {record}, i wyślij go jeszcze raz albo poproś o konsultanta.
  es: No veo ninguna referencia. Compruebe la de su {record} y envíela de nuevo, o pida hablar con un agente.
  fr: Je ne vois pas de référence. Vérifiez celle de votre {record} et renvoyez-la, ou demandez un conseiller.
why_reference:
  en: The reference is the code that you were given for your {record}, and I cannot look it up without that. Send it when you find it, or ask for a person.
  pl: Bez numeru nie znajdę Twoich danych ({record}). Wyślij go, gdy go znajdziesz, albo poproś o konsultanta.
  es: La referencia es el código de su {record}, y sin ella no puedo buscar nada. Envíela cuando la encuentre, o pida hablar con un agente.
  fr: La référence est le code de votre {record}, et je ne peux rien chercher sans elle. Envoyez-la quand vous l'aurez, ou demandez un conseiller.
ask_request:
  en: Thank you. What would you like to know about {record}?
  pl: Dziękuję, mam to ({record}). O co chcesz zapytać?
  es: Gracias. ¿Qué desea saber sobre su {record}?
  fr: Merci. Que souhaitez-vous savoir sur votre {record} ?
ask_proof:
  en: Before I can talk about that {record}, I need to check that it is yours. What is the {proof} on it?
  pl: "Najpierw muszę potwierdzić, że to Twoje dane ({record}). Podaj: {proof}."
  es: "Antes necesito comprobar que se trata de su {record}. Indíqueme este dato: {proof}."
  fr: "Je dois d'abord vérifier qu'il s'agit bien de votre {record}. Merci de m'indiquer ceci : {proof}."
why_proof:
  en: I ask for the {proof} on the {record} so that nobody else can learn about it. Send it if you can, or ask for a person.
  pl: "Pytam, żeby nikt inny nie poznał Twoich danych ({record}). Podaj: {proof}, albo poproś o konsultanta."
  es: Pido este dato ({proof}) para que nadie más pueda consultar su {record}. Envíelo si puede, o pida hablar con un agente.
  fr: Je demande cette information ({proof}) pour que personne d'autre ne puisse consulter votre {record}. Envoyez-la si possible, ou demandez un conseiller.
wrong_proof:
  en: That reference and {proof} do not match our records. Please check both and try again, or ask for a person.
  pl: Numer i {proof} nie pasują do naszych danych. Sprawdź je i spróbuj jeszcze raz albo poproś o konsultanta.
  es: La referencia y ese dato ({proof}) no coinciden con nuestros registros. Compruebe ambos e inténtelo de nuevo, o pida hablar con un agente.
  fr: La référence et cette information ({proof}) ne correspondent pas à nos données. Vérifiez les deux et réessayez, ou demandez un conseiller.
too_many_proofs:
  en: There have been too many tries for me to check that today.
  pl: Było dziś zbyt wiele prób, więc nie mogę tego sprawdzić.
  es: Ha habido demasiados intentos y hoy ya no puedo comprobarlo.
  fr: Il y a eu trop de tentatives pour que je puisse le vérifier aujourd'hui.
ask_link:
  en: I first need to know that the {record} is yours. {how} Then send me that code.
  pl: Najpierw muszę potwierdzić, że to Twoje dane ({record}). {how} Potem wyślij mi ten kod.
  es: Antes necesito saber que se trata de su {record}. {how} Después, envíeme ese código.
  fr: Je dois d'abord savoir qu'il s'agit bien de votre {record}. {how} Envoyez-moi ensuite ce code.
linked:
  en: Thank you, your account is linked. To undo that, write "unlink".
  pl: Dziękuję, Twoje konto zostało połączone. Aby to cofnąć, napisz „odłącz”.
  es: Gracias, su cuenta está vinculada. Para deshacerlo, escriba «desvincular».
  fr: Merci, votre compte est associé. Pour annuler cela, écrivez « dissocier ».
unlinked:
  en: No account is linked to this chat now.
  pl: Żadne konto nie jest już połączone z tym czatem.
  es: Ya no hay ninguna cuenta vinculada a este chat.
  fr: Plus aucun compte n'est associé à cette conversation.
bad_code:
  en: That code is not valid. It may have expired or been used, so please get a new one.
  pl: Ten kod jest nieprawidłowy. Mógł wygasnąć albo został już użyty, więc pobierz nowy.
  es: Ese código no es válido. Puede que haya caducado o que ya se haya usado, así que pida uno nuevo.
  fr: "Ce code n'est pas valide. Il a peut-être expiré ou déjà servi : demandez-en un nouveau."
or_a_code:
  en: Or I can e-mail a code to the address on the {record}.
  pl: Mogę też wysłać kod na adres e-mail z tych danych ({record}).
  es: También puedo enviar un código al correo electrónico que figura en su {record}.
  fr: Je peux aussi envoyer un code à l'adresse e-mail de votre {record}.
must_check:
  en: Before I can talk about that {record}, I need to check that it is yours.
  pl: Najpierw muszę potwierdzić, że to Twoje dane ({record}).
  es: Antes necesito comprobar que se trata de su {record}.
  fr: Je dois d'abord vérifier qu'il s'agit bien de votre {record}.
offer_code:
  en: Shall I e-mail a code to the address on the {record}?
  pl: Czy wysłać kod na adres e-mail z tych danych ({record})?
  es: ¿Le envío un código al correo electrónico que figura en su {record}?
  fr: Dois-je envoyer un code à l'adresse e-mail de votre {record} ?
offer_any_code:
  en: Shall I e-mail you a code? I will need the reference of any {record} of yours.
  pl: Czy wysłać Ci kod e-mailem? Potrzebny będzie numer ({record}).
  es: ¿Le envío un código por correo electrónico? Necesitaré la referencia de su {record}.
  fr: Dois-je vous envoyer un code par e-mail ? Il me faudra la référence de votre {record}.
ask_for_code:
  en: Write "e-mail me a code" to do that.
  pl: W tym celu napisz „wyślij mi kod”.
  es: Para ello, escriba «envíeme un código».
  fr: Pour cela, écrivez « envoyez-moi un code ».
menu_code:
  en: E-mail me a code
  pl: Wyślij mi kod
  es: Envíeme un código
  fr: Envoyez-moi un code
menu_new_code:
  en: Send a new code
  pl: Wyślij nowy kod
  es: Enviar un código nuevo
  fr: Envoyer un nouveau code
code_for:
  en: The code goes to the e-mail address on your {record}. What is its reference?
  pl: Kod trafi na adres e-mail z Twoich danych ({record}). Podaj numer.
  es: El código se envía al correo electrónico que figura en su {record}. ¿Cuál es la referencia?
  fr: Le code est envoyé à l'adresse e-mail de votre {record}. Quelle en est la référence ?
code_sent:
  en: If we have an e-mail address for {record}, a six-digit code is on its way there. Please send it to me within {minutes} minutes.
  pl: Jeśli mamy adres e-mail do tych danych ({record}), wysyłam na niego sześciocyfrowy kod. Podaj go w ciągu {minutes} minut.
  es: Si tenemos un correo electrónico para su {record}, recibirá en él un código de seis cifras. Envíemelo antes de {minutes} minutos.
  fr: Si nous avons une adresse e-mail pour votre {record}, un code à six chiffres y est envoyé. Transmettez-le-moi dans les {minutes} minutes.
ask_code:
  en: What is the six-digit code in the e-mail?
  pl: Podaj sześciocyfrowy kod z e-maila.
  es: ¿Cuál es el código de seis cifras del correo?
  fr: Quel est le code à six chiffres de l'e-mail ?
why_code:
  en: The code goes only to the e-mail address that we have for {record}. It can take a minute, and may be among your spam. If none comes, check that reference, or ask for a new code or a person.
  pl: Kod trafia tylko na adres e-mail z tych danych ({record}). Może to chwilę potrwać; sprawdź też spam. Jeśli nie dotrze, sprawdź numer albo poproś o nowy kod lub o konsultanta.
  es: El código solo se envía al correo que tenemos para su {record}. Puede tardar un minuto o estar en el correo no deseado. Si no llega, compruebe la referencia, o pida otro código o un agente.
  fr: Le code n'est envoyé qu'à l'adresse que nous avons pour votre {record}. Il peut mettre une minute, ou être dans vos indésirables. S'il n'arrive pas, vérifiez la référence, ou demandez un nouveau code ou un conseiller.
not_a_code:
  en: That does not match. Please send me the six-digit code in the e-mail.
  pl: To się nie zgadza. Podaj sześciocyfrowy kod z e-maila.
  es: Eso no coincide. Envíeme el código de seis cifras del correo.
  fr: Cela ne correspond pas. Envoyez-moi le code à six chiffres de l'e-mail.
wrong_code:
  en: That code is not right. Please check it in the latest e-mail, and try again.
  pl: Ten kod jest nieprawidłowy. Sprawdź go w najnowszym e-mailu i spróbuj jeszcze raz.
  es: Ese código no es correcto. Compruébelo en el último correo e inténtelo de nuevo.
  fr: Ce code n'est pas le bon. Vérifiez-le dans le dernier e-mail et réessayez.
old_code:
  en: That code has expired, has been used, or was asked for in another chat.
  pl: Ten kod wygasł, został już użyty albo pochodzi z innego czatu.
  es: Ese código ha caducado, ya se ha usado o se pidió en otro chat.
  fr: Ce code a expiré, a déjà servi ou a été demandé dans une autre conversation.
too_many_codes:
  en: I cannot send any more codes for that today.
  pl: Nie mogę dziś wysłać więcej kodów.
  es: Hoy ya no puedo enviar más códigos.
  fr: Je ne peux plus envoyer de code aujourd'hui.
code_accepted:
  en: Thank you, that shows that the {record} is yours.
  pl: Dziękuję, to potwierdza, że to Twoje dane ({record}).
  es: Gracias, queda comprobado que se trata de su {record}.
  fr: Merci, cela confirme qu'il s'agit bien de votre {record}.
code_subject:
  en: Your code for our support chat
  pl: Twój kod do czatu z obsługą klienta
  es: Su código para nuestro chat de atención al cliente
  fr: Votre code pour notre service client
code_mail:
  en: "Your code is {code}.\n\nIt was asked for in our support chat, for {record}. It works once, in that chat, for {minutes} minutes.\n\nDo not share it with anyone: it gives access to your account, and our staff will never ask for it. If you did not ask for it, ignore this e-mail."
  pl: "Twój kod to {code}.\n\nPoproszono o niego na czacie z obsługą klienta ({record}). Działa jeden raz, tylko na tym czacie, przez {minutes} minut.\n\nNie udostępniaj go nikomu: daje dostęp do Twojego konta, a nasi pracownicy nigdy o niego nie proszą. Jeśli to nie Twoja prośba, zignoruj tę wiadomość."
  es: "Su código es {code}.\n\nSe ha pedido en nuestro chat de atención al cliente, para su {record}. Sirve una sola vez, en ese chat, durante {minutes} minutos.\n\nNo lo comparta con nadie: da acceso a su cuenta, y nuestro personal nunca se lo pedirá. Si no lo ha pedido usted, ignore este correo."
  fr: "Votre code est {code}.\n\nIl a été demandé auprès de notre service client, pour votre {record}. Il sert une seule fois, dans cette conversation, pendant {minutes} minutes.\n\nNe le communiquez à personne : il donne accès à votre compte, et nos conseillers ne vous le demanderont jamais. Si vous ne l'avez pas demandé, ignorez cet e-mail."
no_record:
  en: I cannot find that {record} under your account.
  pl: Nie znajduję tego na Twoim koncie ({record}).
  es: No encuentro esa referencia de {record} en su cuenta.
  fr: Je ne trouve pas cette référence ({record}) dans votre compte.
which_reference:
  en: I am not sure which {record} you mean. What is its reference?
  pl: Nie wiem, o co dokładnie chodzi ({record}). Jaki to numer?
  es: No sé a qué {record} se refiere. ¿Cuál es su referencia?
  fr: Je ne vois pas de quoi il s'agit. Quelle est la référence de votre {record} ?
about_task:
  en: "About {task}: {question}"
  pl: "Sprawa: {task}. {question}"
  es: "Asunto: {task}. {question}"
  fr: "Concernant {task} : {question}"
may_skip:
  en: To leave that one out, write "skip it".
  pl: Aby to pominąć, napisz „nieważne”.
  es: Para dejarlo de lado, escriba «omitir».
  fr: Pour laisser cela de côté, écrivez « passer ».
too_many_tasks:
  en: I can take {limit} things at a time, so please ask for the rest afterwards.
  pl: Mogę przyjąć naraz {limit} spraw, więc o pozostałe poproś później.
  es: Puedo atender {limit} asuntos a la vez, así que pida el resto después.
  fr: Je peux traiter {limit} demandes à la fois. Merci de faire les autres ensuite.
which_record:
  en: Which {record} is this about?
  pl: O co chodzi? Wybierz z listy ({record}).
  es: ¿De qué {record} se trata?
  fr: De quoi s'agit-il ? Choisissez votre {record}.
which_item:
  en: Which one is this about?
  pl: O którą pozycję chodzi?
  es: ¿De cuál se trata?
  fr: De quel élément s'agit-il ?
menu:
  en: I am not sure that I understood. Is it one of these?
  pl: Nie wiem, czy dobrze rozumiem. Czy chodzi o jedną z tych spraw?
  es: No sé si le he entendido. ¿Es alguna de estas cosas?
  fr: Je crains de ne pas avoir compris. S'agit-il de l'un de ces sujets ?
menu_other: {en: Something else, pl: Coś innego, es: Otra cosa, fr: Autre chose}
menu_none: {en: None of these, pl: Żaden z nich, es: Ninguno de estos, fr: Aucun de ceux-ci}
menu_more: {en: More, pl: Więcej, es: Más, fr: Suite}
menu_back: {en: Previous, pl: Wstecz, es: Anterior, fr: Précédent}
menu_done: {en: Done, pl: Gotowe, es: Listo, fr: Terminé}
long_menu:
  en: If it is not shown, write its name, such as "{example}".
  pl: Jeśli nie ma tego na liście, napisz nazwę, na przykład „{example}”.
  es: Si no aparece, escriba su nombre, por ejemplo «{example}».
  fr: Si ce n'est pas dans la liste, écrivez son nom, par exemple « {example} ».
menu_person:
  en: Talk to a person
  pl: Rozmowa z konsultantem
  es: Hablar con un agente
  fr: Parler à un conseiller
not_an_answer:
  en: Sorry, I did not get that.
  pl: Przepraszam, nie rozumiem.
  es: Perdone, no le he entendido.
  fr: Pardon, je n'ai pas compris.
out_of_range:
  en: That number must be {limits}.
  pl: Ta liczba musi wynosić {limits}.
  es: Ese número debe ser {limits}.
  fr: Ce nombre doit valoir {limits}.
at_least:
  en: at least {number}
  pl: co najmniej {number}
  es: como mínimo {number}
  fr: au moins {number}
at_most: {en: "at most {number}", pl: "najwyżej {number}", es: "como máximo {number}", fr: "au plus {number}"}
old_button:
  en: That question has been closed. What would you like to know?
  pl: To pytanie jest już nieaktualne. W czym mogę pomóc?
  es: Esa pregunta ya está cerrada. ¿Qué desea saber?
  fr: Cette question n'est plus d'actualité. Que souhaitez-vous savoir ?

# Offers and commitments
priced: {en: "{act} ({amounts})", pl: "{act}, {amounts}", es: "{act} ({amounts})", fr: "{act} ({amounts})"}
offer:
  en: Shall I request {act}?
  pl: "Czy złożyć wniosek: {act}?"
  es: ¿Solicito {act}?
  fr: Dois-je demander {act} ?
offer_if:
  en: An agent would first have to confirm that {claims}. Shall I request {act}?
  pl: "Konsultant musi najpierw potwierdzić, że {claims}. Czy złożyć wniosek: {act}?"
  es: Antes, un agente tendría que confirmar que {claims}. ¿Solicito {act}?
  fr: "Un conseiller devrait d'abord confirmer ceci : {claims}. Dois-je demander {act} ?"
offer_if_said:
  en: An agent would first have to confirm what you told me. Shall I request {act}?
  pl: "Konsultant musi najpierw potwierdzić Twoje słowa. Czy złożyć wniosek: {act}?"
  es: Antes, un agente tendría que confirmar lo que me ha dicho. ¿Solicito {act}?
  fr: Un conseiller devrait d'abord confirmer ce que vous m'avez dit. Dois-je demander {act} ?
offer_several:
  en: Shall I request one of these? Tell me which.
  pl: Czy złożyć któryś z tych wniosków? Wybierz z listy.
  es: ¿Solicito alguna de estas opciones? Dígame cuál.
  fr: Dois-je faire l'une de ces demandes ? Dites-moi laquelle.
one_or_the_other:
  en: Each of those rules out another, so I cannot request them all.
  pl: Te wnioski wykluczają się nawzajem, więc nie mogę złożyć wszystkich.
  es: Esas opciones se excluyen entre sí, así que no puedo solicitarlas todas.
  fr: Ces demandes s'excluent entre elles. Je ne peux donc pas toutes les faire.
offer_list:
  en: "This is what I would request:"
  pl: "Oto wnioski, które mogę złożyć:"
  es: "Esto es lo que solicitaría:"
  fr: "Voici ce que je demanderais :"
offer_with:
  en: I understood that {answers}.
  pl: Rozumiem, że {answers}.
  es: He entendido que {answers}.
  fr: Si j'ai bien compris, {answers}.
offer_once:
  en: An agent would first have to confirm that {claims}.
  pl: Konsultant musi najpierw potwierdzić, że {claims}.
  es: Antes, un agente tendría que confirmar que {claims}.
  fr: "Un conseiller devrait d'abord confirmer ceci : {claims}."
offer_all:
  en: Shall I request all of that?
  pl: Czy złożyć je wszystkie?
  es: ¿Solicito todo eso?
  fr: Dois-je demander tout cela ?
total:
  en: "In total: {amount}."
  pl: "Razem: {amount}."
  es: "En total: {amount}."
  fr: "Au total : {amount}."
total_to_you:
  en: In total, {amount} goes to you.
  pl: Razem otrzymasz {amount}.
  es: En total, usted recibe {amount}.
  fr: Au total, vous recevez {amount}.
total_from_you:
  en: In total, you pay {amount}.
  pl: Razem zapłacisz {amount}.
  es: En total, usted paga {amount}.
  fr: Au total, vous payez {amount}.
ends_others:
  en: Afterwards you could no longer have {acts} for {record}.
  pl: "Później nie będzie Ci już przysługiwać: {acts} ({record})."
  es: Después ya no podría obtener {acts} para su {record}.
  fr: Ensuite, vous ne pourriez plus obtenir {acts} pour votre {record}.
dropped:
  en: All right, I have not requested that.
  pl: W porządku, ten wniosek nie został złożony.
  es: De acuerdo, no lo he solicitado.
  fr: Entendu, je ne l'ai pas demandé.
not_requested:
  en: I have not requested anything yet.
  pl: Wniosek nie został jeszcze złożony.
  es: Todavía no he solicitado nada.
  fr: Je n'ai encore rien demandé.
only_supposed:
  en: That was a "what if", so I have not requested anything. If you want something now, ask me for it.
  pl: To było tylko „co, jeśli”, więc żaden wniosek nie został złożony. Jeśli chcesz czegoś teraz, poproś o to.
  es: Era una suposición, así que no he solicitado nada. Si quiere algo ahora, pídamelo.
  fr: C'était une hypothèse, je n'ai donc rien demandé. Si vous voulez quelque chose maintenant, dites-le-moi.
offer_expired:
  en: That offer has expired, so I have not requested anything. Ask me again, and I will see what is owed now.
  pl: Ta propozycja wygasła, więc żaden wniosek nie został złożony. Poproś ponownie, a sprawdzę, co przysługuje teraz.
  es: Esa oferta ha caducado, así que no he solicitado nada. Pídamelo de nuevo y veré qué le corresponde ahora.
  fr: Cette offre a expiré, je n'ai donc rien demandé. Redemandez-le-moi, et je verrai ce qui vous est dû maintenant.
offer_changed:
  en: Something has changed since I offered that, so I have not requested it. This is how it stands now.
  pl: Od mojej propozycji coś się zmieniło, więc wniosek nie został złożony. Teraz wygląda to tak.
  es: Algo ha cambiado desde que se lo ofrecí, así que no lo he solicitado. Ahora la situación es esta.
  fr: Quelque chose a changé depuis ma proposition, je n'ai donc pas fait la demande. Voici ce qu'il en est maintenant.
offer_lapsed:
  en: Something has changed since I offered {act}, so I cannot request it myself.
  pl: "Od mojej propozycji coś się zmieniło, więc nie mogę złożyć tego wniosku: {act}."
  es: Algo ha cambiado desde que le ofrecí {act}, así que yo no puedo hacer la solicitud.
  fr: Quelque chose a changé depuis que j'ai proposé {act}, je ne peux donc pas en faire la demande moi-même.
back_to_you:
  en: "{amount} back to you"
  pl: "{amount} do zwrotu"
  es: "{amount} a devolverle"
  fr: "{amount} à vous rembourser"
to_you:
  en: "{amount} to you"
  pl: "{amount} dla Ciebie"
  es: "{amount} a su favor"
  fr: "{amount} en votre faveur"
to_pay:
  en: "{amount} to pay"
  pl: "{amount} do zapłaty"
  es: "{amount} a su cargo"
  fr: "{amount} à votre charge"
no_charge: {en: no charge, pl: bez opłaty, es: sin cargo, fr: sans frais}
cannot_withdraw:
  en: I have already made request {number}, and only an agent can withdraw it.
  pl: Wniosek {number} został już złożony i tylko konsultant może go wycofać.
  es: Ya he presentado la solicitud {number}, y solo un agente puede retirarla.
  fr: J'ai déjà déposé la demande {number}, et seul un conseiller peut la retirer.
numbered:
  en: request {number}, for {act}
  pl: "wniosek {number}: {act}"
  es: la solicitud {number} ({act})
  fr: la demande {number} ({act})
offer_withdraw:
  en: Shall I withdraw {requests}?
  pl: Czy wycofać {requests}?
  es: ¿Retiro {requests}?
  fr: Dois-je retirer {requests} ?
stands:
  en: All right, I have withdrawn nothing.
  pl: W porządku, niczego nie wycofuję.
  es: De acuerdo, no he retirado nada.
  fr: Entendu, je n'ai rien retiré.
no_date:
  en: The written policy does not say how long that takes, so I cannot give you a date.
  pl: Spisane zasady nie mówią, ile to trwa, więc nie mogę podać terminu.
  es: Las normas escritas no dicen cuánto tarda, así que no puedo darle una fecha.
  fr: Les règles écrites n'indiquent pas de délai. Je ne peux donc pas vous donner de date.
no_exact_date:
  en: I cannot give you an exact date.
  pl: Nie mogę podać dokładnej daty.
  es: No puedo darle una fecha exacta.
  fr: Je ne peux pas vous donner de date précise.
still_open:
  en: Request {number} is still open, and I will write when there is news.
  pl: Wniosek {number} jest w toku. Napiszę, gdy będzie wiadomo więcej.
  es: La solicitud {number} sigue en curso. Le escribiré cuando haya novedades.
  fr: La demande {number} est toujours en cours. Je vous écrirai dès qu'il y aura du nouveau.
reason_with_agents:
  en: I cannot see the reason, but an agent can.
  pl: Nie znam powodu, ale konsultant może go sprawdzić.
  es: Yo no puedo ver el motivo, pero un agente sí.
  fr: Je n'ai pas accès au motif, mais un conseiller peut le voir.
is_approved:
  en: request {number} is approved
  pl: wniosek {number} zostanie zatwierdzony
  es: se aprueba la solicitud {number}
  fr: la demande {number} est approuvée
will_tell:
  en: I will write when there is news.
  pl: Napiszę, gdy będzie wiadomo więcej.
  es: Le escribiré cuando haya novedades.
  fr: Je vous écrirai dès qu'il y aura du nouveau.
status_requested:
  en: "{act} has been requested. Its number is {number}."
  pl: "Wniosek {number} został złożony: {act}."
  es: He solicitado {act}. El número de solicitud es {number}.
  fr: J'ai demandé {act}. Le numéro de la demande est {number}.
status_unverified:
  en: "{act} has been requested. Its number is {number}. An agent must first confirm that {claims}."
  pl: "Wniosek {number} został złożony: {act}. Konsultant musi najpierw potwierdzić, że {claims}."
  es: He solicitado {act}. El número de solicitud es {number}. Antes, un agente debe confirmar que {claims}.
  fr: "J'ai demandé {act}. Le numéro de la demande est {number}. Un conseiller doit d'abord confirmer ceci : {claims}."
status_unapproved:
  en: "{act} has been requested. Its number is {number}. An agent must first approve it."
  pl: "Wniosek {number} został złożony: {act}. Konsultant musi go najpierw zatwierdzić."
  es: He solicitado {act}. El número de solicitud es {number}. Antes debe aprobarla un agente.
  fr: J'ai demandé {act}. Le numéro de la demande est {number}. Un conseiller doit d'abord l'approuver.
status_confirmed:
  en: An agent has confirmed request {number}, for {act}. It will now be processed.
  pl: "Konsultant potwierdził wniosek {number}: {act}. Trafia on teraz do realizacji."
  es: "Un agente ha confirmado la solicitud {number}: {act}. Ahora se tramitará."
  fr: "Un conseiller a confirmé la demande {number} : {act}. Elle va maintenant être traitée."
status_fulfilled:
  en: Request {number}, for {act}, has been carried out.
  pl: "Wniosek {number} został zrealizowany: {act}."
  es: "La solicitud {number} se ha completado: {act}."
  fr: "La demande {number} a été exécutée : {act}."
status_rejected:
  en: Request {number}, for {act}, was turned down.
  pl: "Wniosek {number} został odrzucony: {act}."
  es: "La solicitud {number} se ha rechazado: {act}."
  fr: "La demande {number} a été refusée : {act}."
status_void:
  en: Request {number}, for {act}, has been withdrawn.
  pl: "Wniosek {number} został wycofany: {act}."
  es: "La solicitud {number} se ha retirado: {act}."
  fr: "La demande {number} a été retirée : {act}."
may_appeal:
  en: If that does not look right, ask for a person.
  pl: Jeśli coś się nie zgadza, poproś o konsultanta.
  es: Si no le parece correcto, pida hablar con un agente.
  fr: Si cela vous semble inexact, demandez un conseiller.

# People
offer_agent:
  en: Would you like me to pass this to an agent?
  pl: Czy przekazać sprawę konsultantowi?
  es: ¿Quiere que se lo pase a un agente?
  fr: Voulez-vous que je transmette cela à un conseiller ?
may_ask_person:
  en: You can ask for a person at any time.
  pl: W każdej chwili możesz poprosić o konsultanta.
  es: Puede pedir hablar con un agente en cualquier momento.
  fr: Vous pouvez demander un conseiller à tout moment.
offer_review:
  en: If that looks wrong, shall I pass it to an agent?
  pl: Jeśli coś się nie zgadza, mogę przekazać sprawę konsultantowi. Przekazać?
  es: Si no le parece correcto, ¿se lo paso a un agente?
  fr: Si cela vous semble inexact, dois-je le transmettre à un conseiller ?
only_records:
  en: I can only go by what our records show, but an agent can look into it.
  pl: Opieram się tylko na naszych danych, ale konsultant może to sprawdzić.
  es: Solo puedo guiarme por nuestros datos, pero un agente puede revisarlo.
  fr: Je ne peux me fier qu'à nos données, mais un conseiller peut examiner cela.
only_text:
  en: I cannot open attachments, but an agent can.
  pl: Nie otwieram załączników, ale konsultant może to zrobić.
  es: Yo no puedo abrir archivos adjuntos, pero un agente sí.
  fr: Je ne peux pas ouvrir les pièces jointes, mais un conseiller le peut.
self_harm:
  en: I am so sorry that things are this hard. I am a bot, and you deserve to talk to a person now. If you or someone else may be in danger, please call your local emergency number or a crisis line, and do not wait for our reply. If you can, tell someone you trust.
  pl: Bardzo mi przykro, że jest tak ciężko. Jestem botem, a Ty zasługujesz teraz na rozmowę z człowiekiem. Jeśli Tobie lub komuś innemu może coś grozić, zadzwoń pod numer alarmowy lub na telefon zaufania i nie czekaj na naszą odpowiedź. Jeśli możesz, powiedz o tym komuś, komu ufasz.
  es: Siento mucho que lo esté pasando tan mal. Soy un bot, y usted merece hablar ahora con una persona. Si usted u otra persona puede estar en peligro, llame al número de emergencias de su zona o a una línea de ayuda en crisis, sin esperar nuestra respuesta. Si puede, cuénteselo a alguien de confianza.
  fr: Je regrette sincèrement que ce soit si difficile. Je suis un bot, et vous méritez de parler à quelqu'un dès maintenant. Si vous ou une autre personne risquez d'être en danger, appelez les urgences ou une ligne d'écoute, sans attendre notre réponse. Si vous le pouvez, parlez-en à une personne de confiance.
distress:
  en: I am sorry that you are going through this. If anyone is in danger, please call your local emergency number, and do not wait for our reply.
  pl: Przykro mi, że przez to przechodzisz. Jeśli komuś coś grozi, zadzwoń pod numer alarmowy i nie czekaj na naszą odpowiedź.
  es: Siento que esté pasando por esto. Si alguien está en peligro, llame al número de emergencias de su zona, sin esperar nuestra respuesta.
  fr: Je regrette que vous traversiez cela. Si quelqu'un est en danger, appelez les urgences, sans attendre notre réponse.
legal_threat:
  en: I have noted what you wrote. I cannot comment on legal matters.
  pl: Twoja wiadomość została odnotowana. Nie mogę wypowiadać się w kwestiach prawnych.
  es: He tomado nota de su mensaje. No puedo pronunciarme sobre cuestiones legales.
  fr: J'ai pris note de votre message. Je ne peux pas me prononcer sur les questions juridiques.
handover:
  en: I have passed this to an agent. Your case number is {case}.
  pl: Sprawa trafiła do konsultanta. Jej numer to {case}.
  es: Se lo he pasado a un agente. Su número de caso es {case}.
  fr: J'ai transmis cela à un conseiller. Votre numéro de dossier est {case}.
desk_open:
  en: An agent will write to you as soon as one is free.
  pl: Konsultant napisze do Ciebie, gdy tylko będzie wolny.
  es: Un agente le escribirá en cuanto esté disponible.
  fr: Un conseiller vous écrira dès qu'il sera disponible.
desk_closed:
  en: Our agents are away until {time}. Their hours are {hours}.
  pl: "Konsultanci wracają {time}. Godziny pracy: {hours}."
  es: "Nuestros agentes vuelven el {time}. Su horario es: {hours}."
  fr: "Nos conseillers reviennent le {time}. Leurs horaires : {hours}."
from_agent:
  en: "{name} (agent): {text}"
  pl: "{name} (konsultant): {text}"
  es: "{name} (agente): {text}"
  fr: "{name} (conseiller) : {text}"
handed_back:
  en: The agent has left, and this is the bot again. You can ask for a person at any time.
  pl: Konsultant zakończył rozmowę i znów odpowiada bot. W każdej chwili możesz poprosić o konsultanta.
  es: El agente ha salido y vuelve a atenderle el bot. Puede pedir hablar con un agente en cualquier momento.
  fr: Le conseiller est parti, et c'est de nouveau le bot qui répond. Vous pouvez demander un conseiller à tout moment.
no_agent:
  en: An agent has looked at your case, {case}, and left it with me, the bot. You can ask for a person at any time.
  pl: Konsultant przejrzał Twoją sprawę {case} i zostawił ją botowi. W każdej chwili możesz poprosić o konsultanta.
  es: Un agente ha revisado su caso, {case}, y me lo ha dejado a mí, el bot. Puede pedir hablar con un agente en cualquier momento.
  fr: Un conseiller a examiné votre dossier, {case}, et me l'a confié, à moi, le bot. Vous pouvez demander un conseiller à tout moment.
requeued:
  en: Your agent is no longer available, so your case, {case}, is back in the queue.
  pl: Konsultant nie jest już dostępny, więc Twoja sprawa {case} wróciła do kolejki.
  es: Su agente ya no está disponible, así que su caso, {case}, vuelve a la cola.
  fr: Votre conseiller n'est plus disponible. Votre dossier, {case}, retourne donc dans la file d'attente.
case_closed:
  en: Your case, {case}, has been closed. Write again if you need anything else.
  pl: Twoja sprawa {case} została zamknięta. Napisz, jeśli mogę jeszcze w czymś pomóc.
  es: Su caso, {case}, se ha cerrado. Escriba de nuevo si necesita algo más.
  fr: Votre dossier, {case}, est clos. Écrivez-nous si vous avez besoin d'autre chose.
case_reopened:
  en: Your case, {case}, has been opened again.
  pl: Twoja sprawa {case} została ponownie otwarta.
  es: Su caso, {case}, se ha vuelto a abrir.
  fr: Votre dossier, {case}, a été rouvert.
resumed:
  en: Sorry for the wait. I can answer again, so you need not wait for an agent.
  pl: Przepraszam za zwłokę. Znów mogę odpowiadać, więc nie musisz czekać na konsultanta.
  es: Perdone la espera. Ya puedo responder, así que no necesita esperar a un agente.
  fr: Désolé pour l'attente. Je peux de nouveau répondre, inutile donc d'attendre un conseiller.
ask_satisfaction:
  en: Did you get the help that you needed?
  pl: Czy udało się nam pomóc?
  es: ¿Ha recibido la ayuda que necesitaba?
  fr: Avez-vous obtenu l'aide qu'il vous fallait ?
satisfied: {en: "Yes, I did", pl: "Tak, udało się", es: "Sí, la he recibido", fr: "Oui, tout à fait"}
unsatisfied: {en: "No, I did not", pl: "Nie udało się", es: "No la he recibido", fr: "Non, pas vraiment"}
rated:
  en: Thank you for telling us.
  pl: Dziękujemy za opinię.
  es: Gracias por decírnoslo.
  fr: Merci de nous l'avoir dit.
added_to_case:
  en: I have added that to your case, {case}, which is waiting for an agent.
  pl: Dopisuję to do Twojej sprawy {case}, która czeka na konsultanta.
  es: Lo he añadido a su caso, {case}, que está a la espera de un agente.
  fr: Je l'ai ajouté à votre dossier, {case}, qui attend un conseiller.
waited:
  en: Your message waited for me, and our records may have changed since you sent it.
  pl: Twoja wiadomość czekała na odpowiedź, a nasze dane mogły się w tym czasie zmienić.
  es: Su mensaje ha estado en espera, y nuestros datos pueden haber cambiado desde que lo envió.
  fr: Votre message est resté en attente, et nos données ont pu changer depuis son envoi.
trouble:
  en: I am sorry, I cannot check that right now.
  pl: Przepraszam, nie mogę tego teraz sprawdzić.
  es: Lo siento, ahora mismo no puedo comprobarlo.
  fr: Je regrette, je ne peux pas le vérifier pour le moment.

# Small talk
demo:
  en: "(This is a demo with sample records. Nothing will be paid or changed.)"
  pl: "(To wersja demonstracyjna z przykładowymi danymi. Nic nie zostanie wypłacone ani zmienione.)"
  es: "(Esto es una demostración con datos de ejemplo. No se pagará ni se cambiará nada.)"
  fr: "(Ceci est une démonstration avec des données d'exemple. Rien ne sera payé ni modifié.)"
greeting:
  en: Hello! What can I help you with?
  pl: Dzień dobry! W czym mogę pomóc?
  es: ¡Hola! ¿En qué puedo ayudarle?
  fr: Bonjour ! Comment puis-je vous aider ?
noted: {en: "All right.", pl: "W porządku.", es: "De acuerdo.", fr: "Entendu."}
holding: {en: "Take your time.", pl: "Dobrze, poczekam.", es: "Tómese su tiempo.", fr: "Prenez votre temps."}
thanks: {en: "You are welcome.", pl: "Proszę bardzo.", es: "De nada.", fr: "Je vous en prie."}
goodbye: {en: "Goodbye!", pl: "Do widzenia!", es: "¡Hasta pronto!", fr: "Au revoir !"}
okay:
  en: All right. Write again if you need anything else.
  pl: W porządku. Napisz, jeśli mogę jeszcze w czymś pomóc.
  es: De acuerdo. Escriba de nuevo si necesita algo más.
  fr: Entendu. Écrivez-nous si vous avez besoin d'autre chose.
bot:
  en: Yes, I am a bot. I answer from our written policy, and you can ask for a person at any time.
  pl: Tak, jestem botem. Odpowiadam na podstawie spisanych zasad, a w każdej chwili możesz poprosić o konsultanta.
  es: Sí, soy un bot. Respondo según nuestras normas escritas, y puede pedir hablar con un agente en cualquier momento.
  fr: Oui, je suis un bot. Je réponds d'après nos règles écrites, et vous pouvez demander un conseiller à tout moment.
help:
  en: You can ask me about {requests}. You can also ask for a person.
  pl: "Możesz poprosić o konsultanta albo zapytać o jedną z tych spraw: {requests}."
  es: Puede preguntarme por {requests}. También puede pedir hablar con un agente.
  fr: Vous pouvez m'interroger sur {requests}. Vous pouvez aussi demander un conseiller.
pointer:
  en: I will answer you in private.
  pl: Odpowiem Ci w prywatnej wiadomości.
  es: Le responderé en privado.
  fr: Je vous réponds en privé.
empty:
  en: Your message was empty. What would you like to know?
  pl: Twoja wiadomość była pusta. O co chcesz zapytać?
  es: Su mensaje estaba vacío. ¿Qué desea saber?
  fr: Votre message était vide. Que souhaitez-vous savoir ?
too_long:
  en: That is more than I can read. Please send your question in under {limit} characters.
  pl: Ta wiadomość jest dla mnie za długa. Zmieść pytanie w {limit} znakach.
  es: Es más de lo que puedo leer. Envíe su pregunta en menos de {limit} caracteres.
  fr: C'est trop long pour moi. Merci de poser votre question en moins de {limit} caractères.
too_fast:
  en: That is too many messages at once for me to read, but an agent will see them.
  pl: To zbyt wiele wiadomości naraz, żebym mógł je przeczytać, ale zobaczy je konsultant.
  es: Son demasiados mensajes seguidos para que yo los lea, pero los verá un agente.
  fr: Cela fait trop de messages à la fois pour moi, mais un conseiller les verra.
attachment:
  en: I cannot open attachments. Please type your question, or ask for a person.
  pl: Nie otwieram załączników. Napisz swoje pytanie albo poproś o konsultanta.
  es: No puedo abrir archivos adjuntos. Escriba su pregunta o pida hablar con un agente.
  fr: Je ne peux pas ouvrir les pièces jointes. Écrivez votre question, ou demandez un conseiller.

# Rows, texts, facts and the account
that_item:
  en: that item
  pl: ta pozycja
  es: ese artículo
  fr: cet article
your_account:
  en: your account
  pl: Twoje konto
  es: su cuenta
  fr: votre compte
pieces:
  en: "{count} × {item}"
  pl: "{count} × {item}"
  es: "{count} × {item}"
  fr: "{count} × {item}"
quoted:
  en: “{text}”
  pl: „{text}”
  es: «{text}»
  fr: « {text} »
erased:
  en: a text that has been erased
  pl: tekst, który został usunięty
  es: un texto que se ha borrado
  fr: un texte qui a été effacé
withheld:
  en: "(not shown)"
  pl: "(ukryte)"
  es: "(no se muestra)"
  fr: "(non affiché)"
shown:
  en: "{name}: {value}"
  pl: "{name}: {value}"
  es: "{name}: {value}"
  fr: "{name} : {value}"
shown_rows:
  en: "{name} ({count}):"
  pl: "{name} ({count}):"
  es: "{name} ({count}):"
  fr: "{name} ({count}) :"
more_rows:
  en: and {count} more
  pl: i jeszcze {count}
  es: y {count} más
  fr: et {count} de plus
no_rows:
  en: none
  pl: brak
  es: nada
  fr: aucun
not_on_record:
  en: none on record
  pl: brak w naszych danych
  es: no consta
  fr: non renseigné
type_or_pick:
  en: Type it, or pick one of these.
  pl: Wpisz odpowiedź albo wybierz z listy.
  es: Escríbalo o elija una opción.
  fr: Écrivez votre réponse, ou choisissez ci-dessous.
how_many:
  en: You have {count} of {item}. How many is this for?
  pl: "{item}: liczba sztuk to {count}. Ilu to dotyczy?"
  es: Tiene {count} de {item}. ¿Para cuántos es?
  fr: Vous avez {count} × {item}. Combien sont concernés ?
wrong_count:
  en: That is not a number of pieces that you have.
  pl: Nie masz takiej liczby sztuk.
  es: No tiene esa cantidad de unidades.
  fr: Vous n'avez pas ce nombre d'exemplaires.
not_an_option:
  en: What you chose is not available.
  pl: To, co wybrano, jest niedostępne.
  es: Lo que eligió no está disponible.
  fr: Ce que vous avez choisi n'est pas disponible.
no_options:
  en: I am sorry, there is nothing that I can offer you to choose from.
  pl: Niestety nie mam nic do wyboru.
  es: Lo siento, no tengo ninguna opción que ofrecerle.
  fr: Je regrette, je n'ai aucun choix à vous proposer.
no_options_for:
  en: I am sorry, there is nothing that I can offer you for {item}.
  pl: Niestety nie mam nic do wyboru dla pozycji {item}.
  es: Lo siento, no tengo ninguna opción que ofrecerle para {item}.
  fr: Je regrette, je n'ai rien à vous proposer pour {item}.
text_too_long:
  en: That is too long. I can take up to {limit} characters.
  pl: To za długie. Limit znaków to {limit}.
  es: Es demasiado largo. El máximo es de {limit} caracteres.
  fr: C'est trop long. La limite est de {limit} caractères.
text_misfit:
  en: That does not look complete, or is not in the form that we need.
  pl: To wygląda na niepełne albo ma niewłaściwą postać.
  es: Parece incompleto, o no tiene el formato que necesitamos.
  fr: Cela semble incomplet, ou n'a pas la forme attendue.
cannot_finish:
  en: Our records lack what I need to finish that myself.
  pl: W naszych danych brakuje tego, czego potrzebuję, aby to dokończyć.
  es: En nuestros registros falta lo que necesito para terminarlo.
  fr: Il manque dans nos données ce dont j'ai besoin pour terminer.
offer_that:
  en: Shall I request that?
  pl: Czy mam to zgłosić?
  es: ¿Lo solicito?
  fr: Dois-je en faire la demande ?
plain_yes:
  en: To go ahead, answer with just "yes".
  pl: Aby potwierdzić, odpowiedz samym „tak”.
  es: Para continuar, responda solo «sí».
  fr: Pour confirmer, répondez seulement « oui ».
must_link:
  en: For that, your account must be linked to this chat. {how}
  pl: Do tego Twoje konto musi być połączone z tym czatem. {how}
  es: Para eso, su cuenta debe estar vinculada a este chat. {how}
  fr: Pour cela, votre compte doit être associé à cette conversation. {how}
link_for_more:
  en: I can show you more once your account is linked to this chat. {how}
  pl: Więcej pokażę, gdy połączysz konto z tym czatem. {how}
  es: Podré mostrarle más cuando su cuenta esté vinculada a este chat. {how}
  fr: Je pourrai vous en montrer plus une fois votre compte associé. {how}
how_to_link:
  en: Send me a link code from your account, or ask for a person.
  pl: Wyślij mi kod połączenia ze swojego konta albo poproś o konsultanta.
  es: Envíeme un código de vinculación de su cuenta, o pida hablar con una persona.
  fr: Envoyez-moi un code d'association de votre compte, ou demandez un conseiller.
not_on_account:
  en: That {record} is not on the account that you have linked, so I cannot do that myself.
  pl: To nie jest {record} z połączonego konta, więc nie mogę tego zrobić.
  es: Su {record} no está en la cuenta vinculada, así que no puedo hacerlo yo.
  fr: Votre {record} n'est pas sur le compte associé, je ne peux donc pas le faire moi-même.
no_account:
  en: I cannot find the account that you have linked.
  pl: Nie mogę znaleźć połączonego konta.
  es: No encuentro la cuenta que ha vinculado.
  fr: Je ne trouve pas le compte que vous avez associé.
not_that_way:
  en: I am sorry, that is not possible.
  pl: Niestety tak nie można.
  es: Lo siento, eso no es posible.
  fr: Je regrette, ce n'est pas possible.
all_there_is:
  en: These are all that I can offer. Pick one, or write "never mind".
  pl: To wszystko, co mogę zaproponować. Wybierz coś albo napisz „nieważne”.
  es: Esto es todo lo que puedo ofrecer. Elija una opción o escriba «déjelo».
  fr: C'est tout ce que je peux proposer. Choisissez, ou écrivez « laissez tomber ».
not_shown_yet:
  en: The details above may not show that yet.
  pl: Powyższe dane mogą tego jeszcze nie uwzględniać.
  es: Puede que los datos anteriores aún no lo reflejen.
  fr: Les détails ci-dessus peuvent ne pas encore en tenir compte.
not_found:
  en: I cannot tell which of the options that is.
  pl: Nie wiem, o którą z możliwości chodzi.
  es: No sé a cuál de las opciones se refiere.
  fr: Je ne vois pas de quelle option il s'agit.
all_of:
  en: "This is for all of it: {items}."
  pl: "Dotyczy to całości: {items}."
  es: "Esto abarca todo: {items}."
  fr: "Cela porte sur le tout : {items}."
these_fit:
  en: This is what fits what you said.
  pl: To pasuje do Twojego opisu.
  es: Esto es lo que encaja con lo que ha dicho.
  fr: Voici ce qui correspond à ce que vous avez dit.
drawn_already:
  en: That balance does not cover this as well as what you have already asked for.
  pl: To saldo nie wystarczy na to i na Twoje wcześniejsze zgłoszenia.
  es: Ese saldo no cubre esto además de lo que ya ha pedido.
  fr: Ce solde ne couvre pas cela en plus de ce que vous avez déjà demandé.
unchanged:
  en: That has changed nothing in what follows.
  pl: To niczego nie zmieniło w poniższym.
  es: Eso no ha cambiado nada de lo que sigue.
  fr: Cela n'a rien changé à ce qui suit.
some_left_out:
  en: With what you have picked so far, some options are left out.
  pl: Przy dotychczasowym wyborze część możliwości odpada.
  es: Con lo que ha elegido hasta ahora, algunas opciones quedan fuera.
  fr: Avec ce que vous avez déjà choisi, certaines options sont écartées.
nth_item:
  en: "{item}, item {place} of {count}"
  pl: "{item}, pozycja {place} z {count}"
  es: "{item}, artículo {place} de {count}"
  fr: "{item}, article {place} sur {count}"
