# The page's own words. What the bot says comes from the book.
en:
  title: Support
  open: Chat with support
  unread: unread
  close: Close the chat
  end: End chat
  sure: Press again to end
  greeting: Hello. How can we help?
  intro: An automated assistant answers first. You can ask for a person at any time.
  help: What can you help with?
  conversation: Conversation
  write: Write a message
  send: Send
  attach: Attach a file
  download: Download
  filter: Filter this page
  none: Nothing on this page matches.
  others: For the other pages, type the name in the chat or press
  summary: Please confirm
  visitor: You
  bot: Automated assistant
  agent: Support team
  joined: An agent is with you
  typing: Writing a reply
  hidden: Hidden for your privacy
  sent: Sent
  sending: Sending…
  offline: No connection. Trying again…
  busy: Too many requests. Please wait a moment.
  failed: Not sent
  large: Not sent. The file is over 10 MB.
  empty: Not sent. The file is empty.
  account: Not sent. To change account, sign out on this site.
  gone: That file is not available.
pl:
  title: Pomoc
  open: Czat z obsługą klienta
  unread: nieprzeczytane
  close: Zamknij czat
  end: Zakończ
  sure: Naciśnij ponownie
  greeting: Dzień dobry. W czym możemy pomóc?
  intro: Najpierw odpowiada automatyczny asystent. W każdej chwili możesz poprosić o konsultanta.
  help: W czym możesz pomóc?
  conversation: Rozmowa
  write: Napisz wiadomość
  send: Wyślij
  attach: Dołącz plik
  download: Pobierz
  filter: Filtruj tę stronę
  none: Brak wyników na tej stronie.
  others: Aby przeszukać pozostałe, wpisz nazwę w czacie lub naciśnij
  summary: Prosimy o potwierdzenie
  visitor: Ty
  bot: Automatyczny asystent
  agent: Obsługa klienta
  joined: Rozmawiasz z konsultantem
  typing: Trwa pisanie odpowiedzi
  hidden: Ukryto dla ochrony prywatności
  sent: Wysłano
  sending: Wysyłanie…
  offline: Brak połączenia. Próbujemy ponownie…
  busy: Zbyt wiele żądań. Poczekaj chwilę.
  failed: Nie wysłano
  large: Nie wysłano. Plik ma ponad 10 MB.
  empty: Nie wysłano. Plik jest pusty.
  account: Nie wysłano. Aby zmienić konto, wyloguj się z tej witryny.
  gone: Ten plik jest niedostępny.
es:
  title: Ayuda
  open: Chatear con atención al cliente
  unread: sin leer
  close: Cerrar el chat
  end: Terminar
  sure: Pulse de nuevo
  greeting: Hola. ¿En qué podemos ayudarle?
  intro: Primero responde un asistente automático. Puede pedir hablar con una persona cuando quiera.
  help: ¿En qué puede ayudarme?
  conversation: Conversación
  write: Escriba un mensaje
  send: Enviar
  attach: Adjuntar un archivo
  download: Descargar
  filter: Filtrar esta página
  none: No hay resultados en esta página.
  others: Para las demás, escriba el nombre en el chat o pulse
  summary: Confirme, por favor
  visitor: Usted
  bot: Asistente automático
  agent: Atención al cliente
  joined: Le atiende un agente
  typing: Escribiendo una respuesta
  hidden: Oculto por su privacidad
  sent: Enviado
  sending: Enviando…
  offline: Sin conexión. Reintentando…
  busy: Demasiadas solicitudes. Espere un momento.
  failed: No enviado
  large: No enviado. El archivo supera los 10 MB.
  empty: No enviado. El archivo está vacío.
  account: No enviado. Para cambiar de cuenta, cierre sesión en este sitio.
  gone: Ese archivo no está disponible.
fr:
  title: Assistance
  open: Discuter avec l'assistance
  unread: non lus
  close: Fermer la discussion
  end: Terminer
  sure: Appuyez à nouveau
  greeting: Bonjour. Comment pouvons-nous vous aider ?
  intro: Un assistant automatique répond d'abord. Vous pouvez demander un conseiller à tout moment.
  help: Que pouvez-vous faire ?
  conversation: Conversation
  write: Écrivez un message
  send: Envoyer
  attach: Joindre un fichier
  download: Télécharger
  filter: Filtrer cette page
  none: Aucun résultat sur cette page.
  others: Pour les autres, écrivez le nom dans la discussion ou appuyez sur
  summary: Merci de confirmer
  visitor: Vous
  bot: Assistant automatique
  agent: Service client
  joined: Un conseiller vous répond
  typing: Réponse en cours
  hidden: Masqué pour votre confidentialité
  sent: Envoyé
  sending: Envoi…
  offline: Pas de connexion. Nouvel essai…
  busy: Trop de demandes. Patientez un instant.
  failed: Non envoyé
  large: Non envoyé. Le fichier dépasse 10 Mo.
  empty: Non envoyé. Le fichier est vide.
  account: Non envoyé. Pour changer de compte, déconnectez-vous de ce site.
  gone: Ce fichier n'est pas disponible.
