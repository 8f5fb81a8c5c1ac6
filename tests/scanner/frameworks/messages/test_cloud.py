# ruff: noqa: E501
import pytest

from tests.support.marked import expected, found

SAMPLES = {
    "pulsar, rocketmq and nsq": {
        "a.py": """
import pulsar
client = pulsar.Client(url)
client.create_producer("orders")  # => sends pulsar orders
client.subscribe("paid", "billing")  # => receives pulsar paid
newsletter.subscribe("weekly")
""",
        "A.java": """
import org.apache.rocketmq.spring.core.RocketMQTemplate;
import org.apache.pulsar.client.api.PulsarClient;
@RocketMQMessageListener(topic = "paid") // => receives rocketmq paid
class A {
  RocketMQTemplate template; PulsarClient client;
  void f() { template.syncSend("orders:new", x); } // => sends rocketmq orders
  void g() { client.newProducer().topic("sent").create(); } // => sends pulsar sent
  void h() { mailer.send("welcome", x); }
}
""",
        "a.go": """
package a
import "github.com/nsqio/go-nsq"
func f(producer *nsq.Producer) {
  producer.Publish("orders", body) // => sends nsq orders
  nsq.NewConsumer("paid", "billing", config) // => receives nsq paid
}
""",
    },
    "eventbridge": {
        "a.py": """
import boto3
boto3.client("events").put_events(Entries=[  # => sends eventbridge shop/Paid; sends eventbridge mail/Sent
    {"Source": "shop", "DetailType": "Paid"}, {"Source": "mail", "DetailType": "Sent"}])
boto3.client("personalize-events").put_events(eventList=[{"eventType": "click"}])
""",
        "a.go": """
package a
import "github.com/aws/aws-sdk-go-v2/service/eventbridge/types"
var e = types.PutEventsRequestEntry{Source: aws.String("shop"), DetailType: aws.String("Paid")} // => sends eventbridge shop/Paid
""",
        "A.java": """
import software.amazon.awssdk.services.eventbridge.model.PutEventsRequestEntry;
class A { Object e = PutEventsRequestEntry.builder().source("shop").detailType("Paid").build(); } // => sends eventbridge shop/Paid
""",
        "stack.ts": """
import { Rule } from 'aws-cdk-lib/aws-events';
new Rule(this, 'a', {eventPattern: {source: ['shop'], detailType: ['Paid']}}); // => receives eventbridge shop/Paid
new Rule(this, 'b', {schedule: daily});
""",
        "serverless.yml": """
provider: {name: aws}
functions:
  bill:
    events:
      - eventBridge: {schedule: rate(1 day)}
      - eventBridge: {pattern: {source: [shop], detail-type: [{prefix: Pa}]}}
      - eventBridge: {pattern: {source: [shop], detail-type: [Paid]}}  # => receives eventbridge shop/Paid
""",
        "template.yaml": """
Resources:
  Bill:
    Properties:
      Role: !Ref Role
      Events:
        Paid:
          Type: EventBridgeRule
          Properties: {Pattern: {detail-type: [Paid]}}  # => receives eventbridge Paid
""",
    },
    "stomp": {
        "a.js": """
const stompit = require('stompit');
channel.subscribe({destination: '/queue/orders'}, handle); // => receives jms orders
channel.send({destination: '/topic/paid'}, body); // => sends jms paid
response.send('/orders');
"""
    },
    "boto3": {
        "app.py": """
import os
import boto3
sqs, sns = boto3.client("sqs"), boto3.client("sns")
sqs.send_message(QueueUrl=os.environ["JOBS"], MessageBody="x")  # => sends sqs ${JOBS}
url = sqs.get_queue_url(QueueName="done")["QueueUrl"]
sqs.receive_message(QueueUrl=url)  # => receives sqs done
sns.publish(TopicArn="arn:aws:sns:eu-west-1:1:news", Message="x")  # => sends sns news
sns.publish(PhoneNumber="1", Message="x")
sns.subscribe(TopicArn="news", Protocol="sqs", Endpoint="done")  # => binds news to done
queue = boto3.resource("sqs").get_queue_by_name(QueueName="mail")
queue.receive_messages()  # => receives sqs mail
"""
    },
    "aws javascript": {
        "app.ts": """
import { PublishCommand } from "@aws-sdk/client-sns";
import { ReceiveMessageCommand, SendMessageCommand } from "@aws-sdk/client-sqs";
import AWS from "aws-sdk";
import { Consumer } from "sqs-consumer";
new SendMessageCommand({ QueueUrl: "https://sqs.test/1/jobs" }); // => sends sqs jobs
new ReceiveMessageCommand({ QueueUrl: "done" }); // => receives sqs done
new PublishCommand({ TopicArn: "news" }); // => sends sns news
new AWS.SQS().sendMessage({ QueueUrl: "old" }); // => sends sqs old
Consumer.create({ queueUrl: "mail" }); // => receives sqs mail
"""
    },
    "aws go": {
        "main.go": """package main
import (
    "github.com/aws/aws-sdk-go-v2/aws"
    "github.com/aws/aws-sdk-go-v2/service/sns"
    "github.com/aws/aws-sdk-go-v2/service/sqs"
)
func run() {
    _ = &sqs.SendMessageInput{QueueUrl: aws.String("jobs")} // => sends sqs jobs
    _ = &sqs.ReceiveMessageInput{QueueUrl: aws.String("done")} // => receives sqs done
    _ = &sns.PublishInput{TopicArn: aws.String("news")} // => sends sns news
    _ = &sqs.DeleteMessageInput{QueueUrl: aws.String("done")}
}
"""
    },
    "aws java": {
        "App.java": """
import io.awspring.cloud.sqs.annotation.SqsListener;
import io.awspring.cloud.sqs.operations.SqsTemplate;
import software.amazon.awssdk.services.sns.model.PublishRequest;
import software.amazon.awssdk.services.sqs.model.*;
class App {
  @SqsListener("mail") // => receives sqs mail
  void run(SqsTemplate template) {
    SendMessageRequest.builder().queueUrl("jobs").build(); // => sends sqs jobs
    ReceiveMessageRequest.builder().queueUrl("done").build(); // => receives sqs done
    DeleteMessageRequest.builder().queueUrl("done").build();
    PublishRequest.builder().topicArn("news").build(); // => sends sns news
    template.send("sms", order); // => sends sqs sms
  }
}
"""
    },
    "aws .NET": {
        "App.cs": """
using Amazon.SQS.Model;
class App {
  void Run() {
    var send = new SendMessageRequest { QueueUrl = "jobs" }; // => sends sqs jobs
    var take = new ReceiveMessageRequest("done"); // => receives sqs done
  }
}
"""
    },
    "pubsub python": {
        "app.py": """
from google.cloud import pubsub_v1
publisher, subscriber = pubsub_v1.PublisherClient(), pubsub_v1.SubscriberClient()
topic = publisher.topic_path("project", "orders")
publisher.publish(topic, b"x")  # => sends pubsub orders
mail = subscriber.subscription_path("project", "mail")
subscriber.create_subscription(name=mail, topic=topic)  # => binds orders to mail
subscriber.subscribe(mail, callback=print)  # => receives pubsub mail
"""
    },
    "pubsub javascript": {
        "app.js": """
const { PubSub } = require("@google-cloud/pubsub");
const pubsub = new PubSub();
pubsub.topic("orders").publishMessage({ json }); // => sends pubsub orders
pubsub.topic("orders").createSubscription("mail"); // => binds orders to mail
pubsub.subscription("mail").on("message", handle); // => receives pubsub mail
process.on("message", handle);
"""
    },
    "pubsub go": {
        "main.go": """package main
import "cloud.google.com/go/pubsub"
func run(client *pubsub.Client) {
    topic := client.Topic("orders")
    topic.Publish(ctx, message) // => sends pubsub orders
    config := pubsub.SubscriptionConfig{Topic: topic}
    client.CreateSubscription(ctx, "mail", config) // => binds orders to mail
    client.Subscription("mail").Receive(ctx, handle) // => receives pubsub mail
}
"""
    },
    "pubsub java": {
        "App.java": """
import com.google.cloud.pubsub.v1.Publisher;
import com.google.cloud.spring.pubsub.core.PubSubTemplate;
import com.google.pubsub.v1.TopicName;
class App {
  void run(PubSubTemplate template) {
    Publisher.newBuilder(TopicName.of("project", "orders")); // => sends pubsub orders
    template.subscribe("mail", handler); // => receives pubsub mail
  }
}
"""
    },
    "service bus .NET": {
        "App.cs": """
using Azure.Messaging.ServiceBus;
using Microsoft.Azure.Functions.Worker;
class App {
  void Run(ServiceBusClient client,
      [ServiceBusTrigger("mail")] string body) { // => receives servicebus mail
    client.CreateSender("orders"); // => sends servicebus orders
    client.CreateProcessor("paid", "subscription"); // => receives servicebus paid
  }
}
"""
    },
    "service bus elsewhere": {
        "app.py": """
from azure.servicebus import ServiceBusClient
client = ServiceBusClient.from_connection_string(secret)
client.get_topic_sender(topic_name="orders")  # => sends servicebus orders
client.get_queue_receiver("mail")  # => receives servicebus mail
""",
        "app.js": """
const { ServiceBusClient } = require("@azure/service-bus");
new ServiceBusClient(secret).createSender("orders"); // => sends servicebus orders
new ServiceBusClient(secret).createReceiver("mail"); // => receives servicebus mail
""",
        "App.java": """
import com.azure.messaging.servicebus.ServiceBusClientBuilder;
class App {
  void run(ServiceBusClientBuilder builder) {
    builder.sender().queueName("orders"); // => sends servicebus orders
    builder.processor().topicName("paid"); // => receives servicebus paid
  }
}
""",
    },
    "jms": {
        "App.java": """
import jakarta.jms.Session;
import org.springframework.jms.annotation.JmsListener;
import org.springframework.jms.core.JmsTemplate;
class App {
  @JmsListener(destination = "mail") // => receives jms mail
  void run(JmsTemplate jms, Session session) {
    jms.convertAndSend("orders", order); // => sends jms orders
    session.createProducer(session.createQueue("jobs")); // => sends jms jobs
    session.createConsumer(session.createTopic("news")); // => receives jms news
    session.createQueue("declared");
  }
}
"""
    },
    "the first AWS SDK for Java, and Spring's SNS": {
        "A.java": """
import com.amazonaws.services.sqs.AmazonSQS;
import com.amazonaws.services.sns.AmazonSNS;
import io.awspring.cloud.sns.core.SnsTemplate;
class A {
  AmazonSQS sqs; AmazonSNS sns; SnsTemplate template;
  void f() {
    sqs.sendMessage("jobs", body); // => sends sqs jobs
    sqs.receiveMessage("bills"); // => receives sqs bills
    sns.publish("paid", body); // => sends sns paid
    template.sendNotification("sent", body, "subject"); // => sends sns sent
    chat.sendMessage("no", body);
  }
}
""",
    },
    "sqs-producer, Shoryuken and the queue poller": {
        "a.js": """
import { Producer } from "sqs-producer";
Producer.create({ queueUrl: "https://sqs.example.com/1/jobs" }); // => sends sqs jobs
Object.create({ queueUrl: "no" });
""",
        "a.rb": """
require "shoryuken"
require "aws-sdk-sqs"
shoryuken_options queue: "bills" # => receives sqs bills
Aws::SQS::QueuePoller.new("https://sqs.example.com/1/mail") # => receives sqs mail
Logger.new("no")
""",
    },
    "Pub/Sub in Spring and .NET": {
        "A.java": """
import com.google.cloud.pubsub.v1.Subscriber;
import com.google.cloud.spring.pubsub.core.PubSubTemplate;
class A {
  PubSubTemplate template;
  void f() {
    Subscriber.newBuilder("bills", receiver); // => receives pubsub bills
    template.publish("paid", body); // => sends pubsub paid
    new PubSubMessageHandler(template, "sent"); // => sends pubsub sent
    new PubSubInboundChannelAdapter(template, "mail"); // => receives pubsub mail
    Request.newBuilder("no");
  }
}
""",
        "A.cs": """
using Google.Cloud.PubSub.V1;
PublisherClient.CreateAsync(TopicName.FromProjectTopic("p", "paid")); // => sends pubsub paid
SubscriberClient.CreateAsync(SubscriptionName.FromProjectSubscription("p", "bills")); // => receives pubsub bills
File.Create("no");
""",
    },
    "Service Bus's older clients, and Functions": {
        "A.cs": """
using Microsoft.Azure.ServiceBus;
using Microsoft.Azure.Functions.Worker;
class A {
  void F() {
    new TopicClient(connection, "paid"); // => sends servicebus paid
    new SubscriptionClient(connection, "sent", "mine"); // => receives servicebus sent
    new ManagementClient(connection, "no");
  }
  [ServiceBusOutput("jobs")] string G() {} // => sends servicebus jobs
}
""",
        "a.js": """
import { app, output } from "@azure/functions";
app.serviceBusQueue("take", { queueName: "jobs", handler: () => {} }); // => receives servicebus jobs
output.serviceBusQueue({ queueName: "no" });
""",
    },
    "polled JMS, its context and a message-driven bean": {
        "A.java": """
import org.springframework.jms.core.JmsTemplate;
import jakarta.jms.JMSContext;
import jakarta.ejb.*;
@MessageDriven(activationConfig = {
  @ActivationConfigProperty(propertyName = "destination", propertyValue = "bills"), // => receives jms bills
  @ActivationConfigProperty(propertyName = "acknowledgeMode", propertyValue = "Auto")})
class A {
  JmsTemplate template; JMSContext context;
  void f() {
    template.receiveAndConvert("jobs"); // => receives jms jobs
    context.createProducer().send(context.createQueue("paid"), body); // => sends jms paid
  }
}
""",
    },
    "Pulsar and RocketMQ on the JVM": {
        "A.java": """
import org.apache.pulsar.client.api.PulsarClient;
import org.springframework.pulsar.core.PulsarTemplate;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
class A {
  PulsarClient client; PulsarTemplate<X> template; DefaultMQPushConsumer consumer;
  @PulsarListener(topics = "bills") void take(X x) {} // => receives pulsar bills
  void f() {
    client.newConsumer().topic("jobs").subscribe(); // => receives pulsar jobs
    template.send("paid", x); // => sends pulsar paid
    new Message("sent", body); // => sends rocketmq sent
    consumer.subscribe("mail", "*"); // => receives rocketmq mail
    newsletter.subscribe("no", "*");
  }
}
""",
    },
    "Event Hubs": {
        "A.cs": """
using Azure.Messaging.EventHubs.Producer;
new EventHubProducerClient(connection, "paid"); // => sends kafka paid
new EventHubConsumerClient("group", connection, "sent"); // => receives kafka sent
new EventProcessorClient(store, "group", connection, "billed"); // => receives kafka billed
new BlobContainerClient(connection, "no");
""",
    },
}


@pytest.mark.parametrize("files", SAMPLES.values(), ids=SAMPLES)
def test_cloud_and_jms_clients_give_their_channels(files):
    assert found(files) == expected(files)
