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
  large: Not sent. A file can have 1 byte to 10 MB.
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
  large: Nie wysłano. Plik może mieć od 1 bajta do 10 MB.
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
  large: No enviado. Un archivo puede tener de 1 byte a 10 MB.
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
  large: Non envoyé. Un fichier peut faire de 1 octet à 10 Mo.
  gone: Ce fichier n'est pas disponible.
